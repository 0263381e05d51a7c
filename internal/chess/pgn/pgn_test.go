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
	{"typeset dashes", "1. 0–0 O—O—O 2. О-О 0\x960 +− 1–0", "1. O-O O-O-O 2. O-O O-O $18 1-0"},
	{"attached symbols", "1. e4± e5‼ 2. Nf3+- Nc6!?∞ 3. Bb5+!→ ⌓3...a6 4. e8(Q)+ Kd7\xb1 *",
		"1. e4 $16 e5!! 2. Nf3 $18 Nc6!? $13 3. Bb5+! { → } { ⌓ } 3... a6 4. e8(Q)+\nKd7 { \xb1 } *"},
	{"stray punctuation", "“1.e4,e5, 2. “Nf3” ) } Nc6. -\u200b3.\u00a0Bb5 [%clk 0:01] 1-0.", "1. e4 e5 2. Nf3 Nc6 3. Bb5 { [%clk 0:01] } 1-0"},
	{"nested comments", "1. e4 {a {b}\nc {d} } e5 {e { f} 2. d4 {g} *", "1. e4 { a (b)\nc (d) } 1... e5 { e { f } 2. d4 { g } *"},
	{"variations without moves", "1. e4 (=) e5 ({a}) () *", "1. e4 { (=) } 1... e5 { a } *"},
	{"double forfeit", "[Result \"0-0\"]\n1. e4 0-0 {a} 2. d4 0-0 {b}", "[Result \"0-0\"]\n\n1. e4 O-O { a } 2. d4 { b } *"},
	{"broken tags", "[Site nowhere]\n[White \"A]\n[Black \"B\"]]\n[Round \"1\"\n*", "[Site \"nowhere\"]\n[White \"A\"]\n[Black \"B\"]\n[Round \"1\"]\n\n*"},
	{"other encodings", "[A \"\xc8\xe2\"]\n[B \"\x95\\\"]\n1. e4 {\xc2\xa0\xf5} ;}\n*", "[A \"\xc8\xe2\"]\n[B \"\x95\\\"]\n\n1. e4 { \xc2\xa0\xf5 } { ) } *"},
	{"large shogi", `[Variant "daidai"] 1. c5d6,d6e7 +Ln:c5x!d6 *`, "[Variant \"daidai\"]\n\n1. c5d6,d6e7 +Ln:c5x!d6 *"},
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
	long := strings.Repeat("x", 17<<20)
	for movetext, cause := range map[string]string{
		"1. e4 {" + long + "} e5 *": "the line is longer than the limit of 16 MiB",
		strings.Repeat("e4 (", 999): "variations are nested",
	} {
		bad := "[Event \"bad\"]\n\n" + movetext
		reader := NewReader(strings.NewReader("1. d4 *\n\n" + bad + "\n\n[Event \"next\"]\n\n1. c4 *"))
		_, before := reader.Next()
		game, err := reader.Next()
		if before != nil || err == nil || !strings.HasPrefix(err.Error(), "line 5: "+cause) ||
			game.Text != strings.TrimSpace(bad) && (len(bad) < maxLine || game.Text != `[Event "bad"]`) {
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
