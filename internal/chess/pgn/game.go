package pgn

import (
	"cmp"
	"fmt"
	"strings"
)

// Null is the text of a null move. The reader converts other spellings to it.
const Null = "--"

// Game is a game with all its annotations.
type Game struct {
	Tags     []Tag
	Comments []string // before the first move
	Moves    []Move
	Result   string   // "" if the moves end without one
	Escapes  []string // lines that start with %, which are for other programs

	Line int    // where it starts in its file, from 1
	Text string // as it was read
	// Warnings are the faults that the reader and Replay worked around.
	Warnings []*Error
}

// Tag is one of a game's tag pairs.
type Tag struct{ Name, Value string }

// Move is a move with its annotations.
type Move struct {
	Text       string // SAN, or whatever notation the file has
	Suffix     string // !, ?, !!, ??, !? or ?!
	NAGs       []int
	Comments   []string
	Variations []Variation // alternatives to this move
	Line       int

	number moveNumber // as it was written
	start  int        // where its text starts in the game's source
	rest   string     // the source from there to the end of its line
}

// Variation is a line in parentheses.
type Variation struct {
	Comments []string // before its first move
	Moves    []Move
	After    []string // comments after the closing parenthesis
	Steps    []Step   // its start and the position after each move; set by Replay

	text string // as it was read, without the parentheses
}

// Error is a fault in one game. Reading can go on after it.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

func (g *Game) warn(line int, err error) { g.Warnings = append(g.Warnings, &Error{line, err}) }

// Tag returns a tag's value, or "".
func (g *Game) Tag(name string) string {
	if i := g.findTag(name); i >= 0 {
		return g.Tags[i].Value
	}
	return ""
}

// SetTag changes a tag, or adds it at the end.
func (g *Game) SetTag(name, value string) {
	if i := g.findTag(name); i >= 0 {
		g.Tags[i].Value = value
	} else {
		g.Tags = append(g.Tags, Tag{name, value})
	}
}

func (g *Game) findTag(name string) int {
	for i, tag := range g.Tags {
		if strings.EqualFold(tag.Name, name) {
			return i
		}
	}
	return -1
}

// Outcome returns the result that ends the moves, or else the Result tag's, or else "*".
func (g *Game) Outcome() string { return cmp.Or(g.Result, resultOf(g.Tag("Result")), "*") }

// Empty reports whether the game has no tags and no moves, like a comment at a file's end.
func (g *Game) Empty() bool { return len(g.Tags) == 0 && len(g.Moves) == 0 }

// HasMark reports whether the move already has a mark such as ! or ?.
func (m *Move) HasMark() bool {
	for _, nag := range m.NAGs {
		if nag >= 1 && nag <= 6 {
			return true
		}
	}
	return m.Suffix != ""
}
