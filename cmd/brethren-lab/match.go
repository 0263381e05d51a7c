package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/chess"
	"brethren/internal/lab/book"
	"brethren/internal/lab/elo"
	"brethren/internal/lab/match"
	"brethren/internal/outfile"
)

func init() { commands = append(commands, newMatchCommand) }

// matchFlags are the flags that need more than parsing to become a match.Config.
type matchFlags struct {
	config  match.Config
	both    playerFlags
	players [2]playerFlags
	book    string
	bounds  []float64
	sprt    elo.SPRT
}

func newMatchCommand() *cobra.Command {
	var f matchFlags
	command := &cobra.Command{
		Use:   "match ENGINE1 ENGINE2",
		Short: "Play two UCI engines against each other",
		Long: "Plays pairs of games, one with each colour from the same opening, and reports\n" +
			"the result from ENGINE1's side. A flag that ends in 1 or 2 is for that engine\n" +
			"alone; an engine with a limit of its own ignores the shared limits.",
		Example: "  brethren-lab match ./brethren ethereal-chess --arg1 uci --tc 5+0.05 --book uho.epd --games 400 --pgn games.pgn\n" +
			"  brethren-lab match ./new ./old --arg uci --nodes 20000 --sprt 0,10 --games 20000",
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.complete(args); err != nil {
				return err
			}
			if f.config.SPRT != nil && !command.Flags().Changed("games") {
				f.config.Games = 100000
			}
			return runMatch(command, f.config)
		},
	}
	flags, c := command.Flags(), &f.config
	flags.SortFlags = false
	flags.IntVar(&c.Games, "games", 100, "games to play, an even number (with --sprt, until the verdict)")
	flags.IntVar(&c.Concurrency, "concurrency", 1, "games to play in parallel")
	flags.StringVar(&f.book, "book", "", "an EPD or FEN `file` of openings (default: four random plies)")
	flags.BoolVar(&c.Chess960, "chess960", false, "play Chess960")
	flags.Uint64Var(&c.Seed, "seed", 1, "the random seed for the openings and their order")
	flags.StringVar(&c.PGN, "pgn", "", "write each game to this `file` as it ends")
	flags.BoolVar(&c.Resume, "resume", false, "count the games in the PGN file, and play the rest")
	flags.BoolVar(&c.Force, "force", false, "replace the PGN file if it exists")
	flags.Float64SliceVar(&f.bounds, "sprt", nil, "stop when a sequential test decides between `ELO0,ELO1`")
	flags.Float64Var(&f.sprt.Alpha, "alpha", 0.05, "the SPRT's chance of wrongly accepting ELO1")
	flags.Float64Var(&f.sprt.Beta, "beta", 0.05, "the SPRT's chance of wrongly accepting ELO0")
	flags.DurationVar(&c.Margin, "margin", 0, "how far an engine may exceed its clock without losing on time")
	flags.DurationVar(&c.MoveTimeout, "move-timeout", 5*time.Minute, "how long an engine with no time limit may think")
	flags.IntVar(&c.ResignMoves, "resign-moves", 3, "adjudicate a win after both engines have seen it for this many moves; 0 turns this off")
	flags.IntVar(&c.ResignScore, "resign-score", 600, "the score, in centipawns, that counts as such a win")
	flags.IntVar(&c.DrawMoves, "draw-moves", 8, "adjudicate a draw after both engines have seen a level score for this many moves; 0 turns this off")
	flags.IntVar(&c.DrawScore, "draw-score", 10, "the largest score, in centipawns, that counts as level")
	flags.IntVar(&c.DrawAfter, "draw-after", 34, "moves that a game must last before a draw is adjudicated")
	flags.IntVar(&c.MaxMoves, "max-moves", 0, "moves after which any game is drawn")
	f.both.add(command, "")
	for i := range f.players {
		suffix := fmt.Sprint(i + 1)
		f.players[i].add(command, suffix)
		flags.StringVar(&c.Players[i].Name, "name"+suffix, "", "engine "+suffix+"'s name in the results")
	}
	return command
}

func (f *matchFlags) complete(engines []string) (err error) {
	c := &f.config
	for i := range c.Players {
		c.Players[i].Engine.Path = engines[i]
		if err := f.players[i].apply(&c.Players[i], &f.both); err != nil {
			return err
		}
	}
	if f.bounds != nil {
		if len(f.bounds) != 2 {
			return errors.New("--sprt takes two Elo differences, such as 0,10")
		}
		f.sprt.Elo0, f.sprt.Elo1, c.SPRT = f.bounds[0], f.bounds[1], &f.sprt
	}
	// The match itself decides whether an existing file is resumed, replaced or refused.
	if err := (outfile.Rule{Force: true, Inputs: append([]string{f.book}, engines...)}).Check(c.PGN); err != nil {
		return err
	}
	if f.book == "" {
		return nil
	}
	c.Book, err = book.Read(f.book, c.Chess960)
	if err != nil {
		return err
	}
	if !c.Chess960 && slices.ContainsFunc(c.Book, func(p chess.Position) bool { return p.Chess960() }) {
		return fmt.Errorf("the book %s has Chess960 positions: add --chess960", f.book)
	}
	return nil
}

func runMatch(command *cobra.Command, config match.Config) error {
	if n := len(config.Book); n > 0 && n < config.Games/2 && config.SPRT == nil {
		fmt.Fprintf(os.Stderr, "the book has only %d openings: they will repeat, and the error will look smaller than it is\n", n)
	}
	line := newProgressLine()
	config.OnGame = func(standing match.Standing, fault string) {
		if fault != "" {
			line.clear()
			fmt.Fprintln(os.Stderr, fault)
		}
		line.show("%d of %d games: %s", standing.Games(), config.Games, standing.Line())
	}
	standing, err := match.Run(command.Context(), config)
	line.clear()
	if standing.Games() > 0 {
		fmt.Print(standing.Report())
	}
	if err != nil || command.Context().Err() == nil {
		return err
	}
	if config.PGN == "" {
		return errors.New("interrupted")
	}
	return fmt.Errorf("interrupted: %s has the finished games, and --resume plays the rest", config.PGN)
}

// playerFlags set up one engine, or both.
type playerFlags struct {
	args, options []string
	clock         string
	limits        match.Limits
}

func (p *playerFlags) add(command *cobra.Command, suffix string) {
	flags, whom := command.Flags(), "engine "+suffix
	if suffix == "" {
		whom = "both engines"
	}
	flags.StringVar(&p.clock, "tc"+suffix, "", "the clock of "+whom+", as `[MOVES/]SECONDS[+INCREMENT]`")
	flags.DurationVar(&p.limits.MoveTime, "movetime"+suffix, 0, "the time for each move of "+whom)
	flags.IntVar(&p.limits.Depth, "depth"+suffix, 0, "the depth for each move of "+whom)
	flags.Uint64Var(&p.limits.Nodes, "nodes"+suffix, 0, "the nodes for each move of "+whom)
	flags.StringArrayVar(&p.options, "option"+suffix, nil, "a UCI option for "+whom+", as `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&p.args, "arg"+suffix, nil, "a command-line `argument` for "+whom+"; repeatable")
}

func (p *playerFlags) apply(player *match.Player, both *playerFlags) (err error) {
	player.Engine.Args, player.Engine.Stderr = slices.Concat(both.args, p.args), os.Stderr
	player.Engine.Options, err = parseOptions(slices.Concat(both.options, p.options))
	if err != nil {
		return err
	}
	if p.clock == "" && p.limits == (match.Limits{}) {
		p = both
	}
	player.Limits = p.limits
	if p.clock != "" {
		player.Clock, err = match.ParseTimeControl(p.clock)
	}
	return err
}
