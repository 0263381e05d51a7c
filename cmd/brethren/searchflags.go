package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/front/settings"
	"brethren/internal/game/variants"
)

// positionFlags say which game a position belongs to, and what is played from it.
type positionFlags struct {
	moves    string
	chess960 bool
	variant  string
}

func (f *positionFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.moves, "moves", "", "play these `moves` first, in SAN or coordinates")
	flags.BoolVar(&f.chess960, "chess960", false, "castle as in Chess960")
	flags.StringVar(&f.variant, "variant", "", "the game: a `name`, or a definition file (default chess)")
	settings.FlagOnly(flags, "moves")
}

// position returns the position that the flags make of a FEN.
func (f *positionFlags) position(fen string) (position api.Position, err error) {
	position = api.Position{FEN: fen, Chess960: f.chess960}
	position.Variant, position.Definition, err = variants.Resolve(f.variant)
	position.Moves = splitMoves(f.moves, position)
	return position, err
}

// splitMoves splits a list of moves, and drops its move numbers and result.
func splitMoves(text string, position api.Position) []string {
	separator := ", " // in large shogi, a bare comma joins the legs of a move
	if variants.IsChess(position) {
		separator = ","
	}
	var moves []string
	for _, word := range strings.Fields(strings.ReplaceAll(text, separator, " ")) {
		if rest := strings.TrimLeft(word, "0123456789"); strings.HasPrefix(rest, ".") {
			word = strings.TrimLeft(rest, ".")
		}
		if !slices.Contains([]string{"", "1-0", "0-1", "1/2-1/2", "*"}, word) {
			moves = append(moves, word)
		}
	}
	return moves
}

// limitFlags end a search.
type limitFlags struct {
	time        time.Duration
	depth, mate int
	nodes       uint64
}

func (f *limitFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.DurationVar(&f.time, "time", 0, "search for this long (with no limit: 10s, or 1s a position in a file)")
	flags.IntVar(&f.depth, "depth", 0, "search to this depth, in plies")
	flags.Uint64Var(&f.nodes, "nodes", 0, "search this many nodes, over the whole cluster")
	flags.IntVar(&f.mate, "mate", 0, "search for a mate in at most this many moves")
}

// limits are None if the user gave none. A negative --time means "answer at once",
// and so does zero if it is the only limit.
func (f *limitFlags) limits(command *cobra.Command) api.Limits {
	limits := api.Limits{Depth: f.depth, Nodes: f.nodes, Mate: f.mate}
	if command.Flags().Changed("time") && (f.time != 0 || limits.None()) {
		limits.TimeMS = max(f.time.Milliseconds(), 1)
	}
	return limits
}

// searchFlags describe a search.
type searchFlags struct {
	positionFlags
	limitFlags
	infinite             bool
	multiPV, contempt    int
	searchMoves, exclude string
	swindle, mistakes    string
	priority             string
}

func (f *searchFlags) add(command *cobra.Command) {
	f.positionFlags.add(command)
	f.limitFlags.add(command)
	flags := command.Flags()
	flags.BoolVar(&f.infinite, "infinite", false, "search until stopped")
	flags.IntVar(&f.multiPV, "multipv", 1, "show this many lines")
	flags.StringVar(&f.searchMoves, "searchmoves", "", "search only these `moves`")
	flags.StringVar(&f.exclude, "exclude", "", "leave out these `moves`")
	flags.IntVar(&f.contempt, "contempt", 0, "the `centipawns` that White gives up to avoid a draw")
	flags.Var(settings.Choice(&f.swindle, "off", "safe", "bold", "model"), "swindle", "set traps in drawn and lost positions")
	flags.Var(settings.Choice(&f.mistakes, "plausible", "any"), "mistakes", "the mistakes that a swindle expects of the opponent")
	flags.Var(settings.Choice(&f.priority, "auto", string(api.Background), string(api.Interactive), string(api.Game)),
		"priority", "a higher one pre-empts other searches on the cluster")
	settings.FlagOnly(flags, "searchmoves", "exclude")
}

// request returns the search of a FEN that the flags ask for.
func (f *searchFlags) request(command *cobra.Command, fen string) (api.Request, error) {
	position, err := f.position(fen)
	request := api.Request{
		Position: position, Limits: f.limits(command), MultiPV: f.multiPV,
		SearchMoves: splitMoves(f.searchMoves, position), Exclude: splitMoves(f.exclude, position),
		Contempt: f.contempt, Swindle: f.swindle, Mistakes: f.mistakes,
	}
	typed := func(name string) bool { return settings.OnCommandLine(command.Flags(), name) }
	if f.infinite && !slices.ContainsFunc([]string{"time", "depth", "nodes", "mate", "total-time"}, typed) {
		request.Limits = api.Limits{Infinite: true}
	}
	if f.priority != "auto" {
		request.Priority = api.Priority(f.priority)
	}
	return request, err
}
