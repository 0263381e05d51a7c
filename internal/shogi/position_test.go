package shogi

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"brethren/internal/game"
)

func definition(t testing.TB, file string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func tiny(t testing.TB, fen string) game.Position {
	return open(t, game.Setup{Definition: definition(t, "tiny.txt"), FEN: fen})
}

func TestRules(t *testing.T) {
	const lions = "6,vK/7/3,vG,3/2,vP,4/1,+Ln,1,+Ln,3/2,Ln,4/K,6 w"
	for _, c := range []struct {
		rule, fen, move string
		after           string // empty if the move is illegal
	}{
		{"a capture promotes", "6,vK/7/7/vG,6/P,6/7/K,6 w", "a3a4", "6,vK/7/7/+P,6/7/7/K,6 b"},
		{"so does one without moving", "6,vK/7/7/vG,6/Ln,6/7/K,6 w", "a3a4,a4a3", "6,vK/7/7/7/+Ln,6/7/K,6 b"},
		{"a lion captures twice", lions, "b3c4,c4d5", "6,vK/7/3,+Ln,3/7/3,+Ln,3/2,Ln,4/K,6 b"},
		{"either lion takes without moving", lions, "b3c4,c4b3", "6,vK/7/3,vG,3/7/1,+Ln,1,+Ln,3/2,Ln,4/K,6 b"},
		{"the other too", lions, "d3c4,c4d3", "6,vK/7/3,vG,3/7/1,+Ln,1,+Ln,3/2,Ln,4/K,6 b"},
		{"any lion passes", lions, "d3d3", strings.TrimSuffix(lions, "w") + "b"},
		{"or steps out and back", lions, "d3e3,e3d3", strings.TrimSuffix(lions, "w") + "b"},
		{"two steps are a jump", lions, "d3e3,e3f3", "6,vK/7/3,vG,3/2,vP,4/1,+Ln,3,+Ln,1/2,Ln,4/K,6 b"},
		{"no step through a friend", lions, "d3c2,c2c1", ""},
		{"a walled lion cannot pass", "6,vK/7/7/7/7/P,P,5/Ln,K,5 w", "a1a1", ""},
		{"but jumps", "6,vK/7/7/7/7/P,P,5/Ln,K,5 w", "a1c3", "6,vK/7/7/7/2,Ln,4/P,P,5/1,K,5 b"},
		{"a hook turns once", "6,vK/7/7/7/7/7/HM,K,5 w", "a1g2", "6,vK/7/7/7/7/6,HM/1,K,5 b"},
		{"not on a capture", "6,vK/7/7/7/7/vP,6/HM,K,5 w", "a1g2", ""},
		{"there is no check", "vR,5,vK/7/7/7/7/7/1,K,5 w", "b1a1", "vR,5,vK/7/7/7/7/7/K,6 b"},
		{"an emperor takes what is loose", "6,vK/7/7/vP,6/7/7/1,+K,5 w", "b1a4", "6,vK/7/7/+K,6/7/7/7 b"},
		{"not what is protected", "vR,5,vK/7/7/vP,6/7/7/1,+K,5 w", "b1a4", ""},
		{"even through his own square", "vR,5,vK/7/+K,6/vP,6/7/7/7 w", "a5a4", ""},
		{"an emperor is no protector", "6,v+K/7/7/vP,6/7/7/1,+K,5 w", "b1a4", "6,v+K/7/7/+K,6/7/7/7 b"},
	} {
		p := tiny(t, c.fen)
		m, err := p.ParseMove(c.move)
		if (err == nil) != (c.after != "") {
			t.Errorf("%s: %s gives the error %v", c.rule, c.move, err)
		} else if err == nil && (p.Play(m).FEN() != c.after || !slices.Contains(p.Moves(), m)) {
			t.Errorf("%s: %s gives %s", c.rule, c.move, p.Play(m).FEN())
		}
	}
}

func TestTheGameEndsWithTheLastRoyalPiece(t *testing.T) {
	for fen, lost := range map[string]bool{"vG,6/7/7/7/7/7/K,6 b": true, "v+DE,6/7/7/7/7/7/K,6 b": false} {
		if p := tiny(t, fen); p.Lost() != lost || (len(p.Moves()) == 0) != lost {
			t.Errorf("%s: lost %v, with %d moves", fen, p.Lost(), len(p.Moves()))
		}
	}
}

func TestNotation(t *testing.T) {
	p := tiny(t, "6,vK/7/3,vG,3/2,vP,4/1,Ln,5/7/K,5,HM w")
	for coordinates, san := range map[string]string{
		"g1f2": "HM:g1-f2", "g1d5": "HM:g1xd5", "b3b3": "pass",
		"b3c4,c4b3": "Ln:b3x!c4+", "b3c4,c4d5": "Ln:b3xc4xd5+", "b3c4,c4c5": "Ln:b3xc4-c5+",
	} {
		m, err := p.ParseMove(san)
		if err != nil || p.SAN(m) != san || p.Coordinates(m) != coordinates {
			t.Errorf("%s: got the move %x, %v", san, m, err)
		}
	}
	for _, text := range []string{"", "a", "a1", "a1a", "a1a0", "a1h1", "a1a2,", "b3c4,d4d5", "a1a2,a2a3", "a1a999", "é1a2", "1a2a"} {
		if _, err := p.ParseMove(text); err == nil {
			t.Errorf("read %q as a move", text)
		}
	}
	if want := " 1  K  .  .  .  .  . HM\n    a  b  c  d  e  f  g\n"; !strings.HasSuffix(p.Diagram(), want) {
		t.Errorf("the diagram is\n%s", p.Diagram())
	}
}

// On 25 files, x is a file as well as the sign of a capture.
func TestRandomGamesSurviveNotation(t *testing.T) {
	for _, setup := range []game.Setup{{Variant: "daidai"}, {Definition: definition(t, "menagerie.txt")}} {
		p, random := open(t, setup), rand.New(rand.NewPCG(1, 1))
		for ply := 0; ply < 60 && !p.Lost(); ply++ {
			moves := p.Moves()
			m := moves[random.IntN(len(moves))/(1+ply%2*20)] // captures come first
			for _, text := range []string{p.SAN(m), strings.Replace(p.SAN(m), ":", "", 1), p.Coordinates(m)} {
				if got, err := p.ParseMove(text); got != m {
					t.Fatalf("%s is read as %x, %v", text, got, err)
				}
			}
			p, setup.Moves = p.Play(m), append(setup.Moves, m)
			replayed, reread := open(t, setup), setup
			reread.FEN, reread.Moves = p.FEN(), nil
			if replayed.FEN() != p.FEN() || replayed.MoveNumber() != p.MoveNumber() || open(t, reread).FEN() != p.FEN() {
				t.Fatalf("ply %d: played %s, replayed %s", ply, p.FEN(), replayed.FEN())
			}
		}
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	small := definition(t, "tiny.txt")
	for want, setup := range map[string]game.Setup{
		`unknown variant "chu"`:     {Variant: "chu"},
		"line 1":                    {Variant: "daidai", Definition: "nonsense"},
		"8 ranks":                   {Variant: "daidai", FEN: "8/8/8/8/8/8/8/8 w - - 0 1"},
		"rank 7: it has 8 squares":  {Definition: small, FEN: "7,vK/7/7/7/7/7/K,6 w"},
		`no piece has the code "Q"`: {Definition: small, FEN: "6,vK/7/7/7/7/7/Q,6 w"},
		"G does not promote":        {Definition: small, FEN: "6,vK/7/7/7/7/7/K,+G,5 w"},
		"side to move":              {Definition: small, FEN: "6,vK/7/7/7/7/7/K,6"},
		"no royal piece":            {Definition: small, FEN: "7/7/7/7/7/7/K,6 w"},
		"the limit is 16":           {Definition: small, FEN: "6,vK/7/7/" + strings.Repeat("HM,HM,HM,HM,HM,HM,1/", 3) + "K,6 w"},
		"move 1 of the game":        {Definition: small, Moves: []game.Move{12345}},
	} {
		if _, err := Open(&setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	layout, err := Describe(&game.Setup{Variant: "makadaidai"})
	if err != nil || layout.Files != 19 || layout.Ranks != 19 || layout.Pieces["+K"] != "Emperor" {
		t.Errorf("got %+v, %v", layout, err)
	}
}

func TestMiddlegamesAreSeeded(t *testing.T) {
	for _, setup := range []game.Setup{{Variant: "daidai"}, {Definition: definition(t, "tiny.txt")}} {
		first, err := Middlegames(&setup, 2, 7)
		again, _ := Middlegames(&setup, 2, 7)
		if err != nil || !slices.Equal(first, again) || first[0] == first[1] {
			t.Fatalf("got %v, then %v, %v", first, again, err)
		}
		for _, setup.FEN = range first {
			if len(open(t, setup).Moves()) == 0 {
				t.Errorf("the game is over in %s", setup.FEN)
			}
		}
	}
}

func FuzzPositionAndMove(f *testing.F) {
	f.Add("6,vK/7/3,vG,3/2,vP,4/1,+Ln,1,+Ln,3/2,Ln,4/K,5,HM w", "d3c4,c4d3")
	small := definition(f, "tiny.txt")
	f.Fuzz(func(t *testing.T, fen, text string) {
		p, err := Open(&game.Setup{Definition: small, FEN: fen})
		if err != nil {
			return
		}
		if m, err := p.ParseMove(text); err == nil && !slices.Contains(p.Moves(), m) {
			t.Errorf("%q is read as a move that is not listed", text)
		}
	})
}
