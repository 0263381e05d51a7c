package pgn

import (
	"errors"
	"io"
	"strings"
	"testing"
)

// readAll returns the good games, and the faults of the others.
func readAll(t testing.TB, r io.Reader) (games []*Game, faults []string) {
	t.Helper()
	for reader := NewReader(r); ; {
		game, err := reader.Next()
		var fault *Error
		switch {
		case errors.Is(err, io.EOF):
			return games, faults
		case errors.As(err, &fault):
			faults = append(faults, fault.Error())
		case err != nil:
			t.Fatal(err)
		default:
			games = append(games, game)
		}
	}
}

func rewrite(t testing.TB, text string) (written string, faults []string) {
	games, faults := readAll(t, strings.NewReader(text))
	var out strings.Builder
	for _, game := range games {
		out.WriteString(game.String())
	}
	return out.String(), faults
}

var dialects = []struct{ name, read, written string }{
	{"annotations", `{a} 1.e4! $14 {b}{c} ({d} 1.d4 d5 (1...f5?!)) {e} e5 1-0`,
		"{ a } 1. e4! $14 { b } { c } ( { d } 1. d4 d5 ( 1... f5?! ) ) { e } 1... e5 1-0"},
	{"typed by hand", "1 e4 1 ... e5 2.0-0 +/- Z0 3. exd6 e.p. ! ½-½", "1. e4 e5 2. O-O $16 -- 3. exd6 $1 1/2-1/2"},
	{"line comments", "%x\n1. e4 ; a } b\ne5 ; c\n* {d}", "%x\n1. e4 { a ｝ b } 1... e5 { c } { d } *"},
	{"unescaped tags", "[A \"x \"y\"\"]\r\r[B \"z \\\"] [C \"\\\"\"]\r*", "[A \"x \\\"y\\\"\"]\n[B \"z \\\\\"]\n[C \"\\\"\"]\n\n*"},
	{"missing results", "[Result \"0-1\"]\n1. e4\n[Event \"b\"]\n[Event \"c\"]\n",
		"[Result \"0-1\"]\n\n1. e4 0-1\n\n[Event \"b\"]\n\n*\n\n[Event \"c\"]\n\n*"},
	{"long marks", "1. e4??? 0-0!!! *", "1. e4?? O-O!! *"},
	{"no tags", "e4 * d4 1-0", "1. e4 *\n\n1. d4 1-0"},
	{"set up", `[FEN "k7/8/8/8/8/8/8/K7 b - - 0 40"] Kb8 Kb1`, "[FEN \"k7/8/8/8/8/8/8/K7 b - - 0 40\"]\n\n40... Kb8 41. Kb1 *"},
}

func TestDialectsAreWrittenAsStandard(t *testing.T) {
	for _, c := range dialects {
		if got, faults := rewrite(t, c.read); got != c.written+"\n\n" || faults != nil {
			t.Errorf("%s: got %q, %v", c.name, got, faults)
		}
	}
}

func TestABadGameSparesItsNeighbours(t *testing.T) {
	for movetext, cause := range map[string]string{
		"1. e4 {open *":             "a comment is not closed",
		"1. e4 (1. d4 *":            "a variation is not closed",
		"1. e4 ) e5 *":              "a ) closes no",
		"1. e4 } e5 *":              "a } closes no",
		"1. e4 4x4 *":               `"4x4" is not a move`,
		"[Site nowhere]\n1. e4 *":   "a tag is not",
		strings.Repeat("e4 (", 999): "variations are nested",
	} {
		bad := "[Event \"bad\"]\n\n" + movetext
		reader := NewReader(strings.NewReader("1. d4 *\n\n" + bad + "\n\n[Event \"next\"]\n\n1. c4 *"))
		_, before := reader.Next()
		game, err := reader.Next()
		if before != nil || err == nil || !strings.HasPrefix(err.Error(), "line 5: "+cause) || game.Text != strings.TrimSpace(bad) {
			t.Errorf("%.20s: got %v, %.60q", movetext, err, game.Text)
		}
		game, err = reader.Next()
		if err != nil || game.Tag("Event") != "next" || len(game.Moves) != 1 {
			t.Errorf("after %.20s: got %+v, %v", movetext, game, err)
		}
	}
}

func FuzzWrittenGamesReadBack(f *testing.F) {
	for _, c := range dialects {
		f.Add(c.read)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, _ := rewrite(t, text)
		if twice, faults := rewrite(t, once); twice != once || faults != nil {
			t.Fatalf("wrote %q, then %q, %v", once, twice, faults)
		}
	})
}
