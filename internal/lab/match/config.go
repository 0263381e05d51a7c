package match

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/elo"
)

// Config describes a match. Results are told from the first player's side.
type Config struct {
	Players     [2]Player
	Games       int // even
	Concurrency int
	Book        []chess.Position // none: random openings
	Chess960    bool
	Seed        uint64 // decides the openings and their order
	Adjudication
	SPRT *elo.SPRT // may end the match early

	// Margin is how far a clock may go below zero before the game is lost.
	Margin time.Duration
	// MoveTimeout is how long a player without a time limit may think.
	MoveTimeout time.Duration

	PGN    string // "" keeps no games
	Resume bool   // count the games that PGN already holds, and play the rest
	Force  bool   // replace what PGN already holds

	// OnGame is called after each game, with a note if an engine was at fault.
	// Calls never overlap.
	OnGame func(standing Standing, fault string)
}

// Player is an engine with its settings.
type Player struct {
	Name   string // "" is the engine's own
	Engine uciclient.Config
	Limits
}

// Limits bound each of a player's moves. Zero values set none.
type Limits struct {
	Clock    TimeControl
	MoveTime time.Duration
	Depth    int
	Nodes    uint64
}

// Adjudication ends games whose result is clear. A move count of zero turns a rule off.
type Adjudication struct {
	// A game is lost once both engines have said so, by ResignScore centipawns
	// or more, for ResignMoves moves each.
	ResignMoves, ResignScore int
	// A game is drawn once it has lasted DrawAfter moves, and both engines have
	// stayed within DrawScore for DrawMoves moves each.
	DrawMoves, DrawScore, DrawAfter int
	// MaxMoves draws any game.
	MaxMoves int
}

// TimeControl gives Base for every Moves moves (for the whole game, if Moves is zero), and Increment
// after each move.
type TimeControl struct {
	Moves           int
	Base, Increment time.Duration
}

// ParseTimeControl reads [MOVES/]SECONDS[+SECONDS], as PGN writes it.
func ParseTimeControl(text string) (control TimeControl, err error) {
	bad := fmt.Errorf("the time control %q is not SECONDS, SECONDS+INCREMENT or MOVES/SECONDS, such as 5+0.05", text)
	if moves, rest, found := strings.Cut(text, "/"); found {
		control.Moves, err = strconv.Atoi(moves)
		if err != nil || control.Moves < 1 {
			return control, bad
		}
		text = rest
	}
	seconds := func(text string) (time.Duration, bool) {
		duration, err := time.ParseDuration(text + "s")
		return duration, err == nil && strings.Trim(text, "0123456789.") == ""
	}
	base, increment, hasIncrement := strings.Cut(text, "+")
	var ok bool
	control.Base, ok = seconds(base)
	if !ok || control.Base == 0 {
		return control, bad
	}
	control.Increment, ok = seconds(increment)
	if hasIncrement && !ok {
		return control, bad
	}
	return control, nil
}

func (c TimeControl) String() string {
	if c.Base == 0 {
		return "-"
	}
	text := strconv.FormatFloat(c.Base.Seconds(), 'f', -1, 64)
	if c.Moves > 0 {
		text = strconv.Itoa(c.Moves) + "/" + text
	}
	if c.Increment > 0 {
		text += "+" + strconv.FormatFloat(c.Increment.Seconds(), 'f', -1, 64)
	}
	return text
}

func (c *Config) check() error {
	for _, player := range c.Players {
		if player.Limits == (Limits{}) || player.Depth < 0 || player.MoveTime < 0 {
			return fmt.Errorf("%s needs a positive limit: a time control, a time for each move, a depth or nodes", player.Engine.Path)
		}
	}
	switch {
	case c.Games < 2 || c.Games%2 != 0:
		return fmt.Errorf("games come in pairs, so their number must be even and positive, not %d", c.Games)
	case c.Concurrency < 1:
		return errors.New("the concurrency must be at least 1")
	case c.Margin < 0 || c.MoveTimeout < 0:
		return errors.New("the margin and the move timeout cannot be negative")
	case c.Resume && c.Force:
		return errors.New("--resume keeps the games and --force replaces them: give only one")
	case c.Resume && c.PGN == "":
		return errors.New("only a match with a PGN file can be resumed")
	case c.SPRT != nil:
		return c.SPRT.Check()
	}
	return nil
}
