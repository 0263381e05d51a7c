package variant

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"brethren/internal/game"
)

const sample = `format 1
name Sample
board 4x5
[pieces]
K King: step all, royal
P Pawn: step f, promotes to W
W Wing: slide 2 fl, slide b, jump r, knight, value 450
[setup]
P . . +P
K . . W
`

func mustParse(t *testing.T, text string) *Variant {
	t.Helper()
	v, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestParse(t *testing.T) {
	v := mustParse(t, sample)
	if got, want := v.Format(v.Start), "vW,2,vK/v+P,2,vP/4/P,2,+P/K,2,W w"; got != want {
		t.Errorf("the start is %s, want %s", got, want)
	}
	want := Kind{Code: "+P", Name: "Wing", Value: 450}
	want.Moves = Moves{Reach: [8]uint8{forwardLeft: 2, back: Unlimited}, Jumps: 1 << right, Knight: true}
	pawn := NewPiece(v.byCode["P"], Black)
	if got := *v.Kind(v.AfterCapture(pawn)); got != want {
		t.Errorf("a pawn becomes %+v, want %+v", got, want)
	}
}

func TestAnyWayOfSavingGivesTheSameGame(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(sample, "\n", "\r"),
		"UTF-16":       string(wide),
		"tabs":         strings.ReplaceAll(sample, " ", "\t "),
		"comments":     "\n# caf\xe9\n" + strings.ReplaceAll(sample, "\n", " # why\n\n"),
		"capitals":     strings.NewReplacer("format", "Format", "[setup]", "[SETUP]", "step f", "Step F", "4x5", "4 × 5").Replace(sample),
	} {
		if !reflect.DeepEqual(mustParse(t, text), mustParse(t, sample)) {
			t.Errorf("%s: another game", name)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"format 1\n", "", `line 1: a definition must start with "format 1"`},
		{"format 1", "format 2", `line 1: the format is "2"`},
		{"name Sample", "title Sample", `line 2: expected "name TEXT"`},
		{"name Sample", "board 5x5", "line 3: board was given already on line 2"},
		{"board 4x5", "", `line 1: a line such as "board 17x17"`},
		{"4x5", "4x26", "line 3: the board is 4x26"},
		{"4x5", "four", "line 3: the board's size must look like 17x17"},
		{"[pieces]", "[men]", `line 4: unknown section "[men]"`},
		{"[setup]", "[pieces]", "line 8: [pieces] began already on line 4"},
		{"[setup]\nP . . +P\nK . . W\n", "", "line 7: the file ends, and [setup] is missing"},
		{"K King:", "K King", "line 5: a piece is a code, a name"},
		{"W Wing", "vW Wing", `line 7: the code "vW" must be`},
		{"W Wing", "K Wing", "line 7: the code K was used already on line 5"},
		{"step f,", "stride f,", `line 6: "stride f": expected step, slide`},
		{"step f,", "step up,", `line 6: "step up": "up" is no direction`},
		{"step f,", "step,", `line 6: "step": it needs a direction`},
		{"step f,", "", "line 6: P has no moves"},
		{"step f,", "hook f,", `line 6: "hook f": expected "hook orthogonal"`},
		{"step f,", "hook diagonal, hook orthogonal,", "only one hook move"},
		{"step f,", "anywhere, lion,", "line 6: P moves anywhere"},
		{"knight,", "knight", `line 7: "knight value 450": expected a comma before "value"`},
		{"slide 2", "slide 0", "line 7: \"slide 0 fl\": a slide's limit"},
		{"450", "1e3", `line 7: "value 1e3": a value is a whole number`},
		{"to W", "to Q", `line 6: P promotes to "Q", and no piece`},
		{"P . . +P", "P . +P", "line 9: the rank has 3 squares"},
		{"K . . W", "K . . X", `line 10: no piece has the code "X"`},
		{"K . . W", "K . . W\n. . . .", "line 8: the set-up has 3 ranks"},
		{", royal", "", "line 8: each side needs a royal piece"},
	} {
		_, err := Parse(strings.Replace(sample, c.old, c.new, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: got %v, want %s", c.new, c.old, err, c.want)
		}
	}
}

func TestEstimatedValuesRankThePieces(t *testing.T) {
	v, err := Of(&game.Setup{Variant: "daidai"})
	if err != nil {
		t.Fatal(err)
	}
	last := 0
	for _, code := range strings.Fields("P St C S G VM R DK FK Ln +Ln HM") {
		value := v.Kinds[v.byCode[code]].Value
		if value <= last {
			t.Errorf("%s is worth %d, and the piece before it %d", code, value, last)
		}
		last = value
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("the error %q names no line", err)
			}
			return
		}
		if again, err := v.ParsePlacement(v.Format(v.Start)); err != nil || !reflect.DeepEqual(again, v.Start) {
			t.Errorf("the start does not survive its notation: %v", err)
		}
	})
}
