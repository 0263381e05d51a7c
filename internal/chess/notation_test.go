package chess

import (
	"strings"
	"testing"
)

func TestOddPositions(t *testing.T) {
	for _, c := range []struct {
		name, fen, tail string
		moves           int
	}{
		{"a right with no rook", "3qk1nb/1p3p2/p1r1p1p1/3p4/3P4/2N1BP2/PPPQ1P2/R3K3 w Qk - 0 15", " w Q - 0 15", 26},
		{"a check that play cannot reach", "B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1", " b - - 0 1", 6},
		{"en passant with no pawn", "rnbqkb1r/ppp3pp/3p1n2/3P4/8/2P5/PP3PPP/RNBQKB1R w KQkq e6", " w KQkq - 0 1", 36},
		{"en passant into check", "4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1", " w - - 0 1", 6},
		{"218 moves", "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", " w - - 0 1", 218},
		{"the king stays put", "2Rnb1kr/5ppp/8/q3p3/p3P3/4P3/6PP/1Q3BKR b Hh - 0 15", " b Hh - 0 15", 27},
		{"a king that has moved", "4k3/8/8/8/8/8/8/3K3R w K - 0 0", " w - - 0 1", 15},
		{"Shredder-FEN of a classical position", " 4k3/8/8/8/8/8/8/R3K2R  w  HA\r\n", " w KQ - 0 1", 26},
	} {
		p := mustParse(t, c.fen)
		if moves := len(p.LegalMoves()); moves != c.moves || !strings.HasSuffix(p.FEN(), c.tail) {
			t.Errorf("%s: %s has %d moves, want%s and %d", c.name, p.FEN(), moves, c.tail, c.moves)
		}
	}
}

func TestXFEN(t *testing.T) {
	for rights, want := range map[string]string{"KQ": "HA", "FQ": "FA", "KC": "HC", "AH": "HA", "KF": "H"} {
		p, err := ParseFEN("4k3/8/8/8/8/8/8/R1RK1R1R w "+rights, true)
		if err != nil || p.castlingField() != want {
			t.Errorf("%s reads as %s, want %s (error %v)", rights, p.castlingField(), want, err)
		}
	}
}

func TestBadFENs(t *testing.T) {
	for fen, want := range map[string]string{
		"":                              "empty",
		"4k3/8/8/8/8/8/8/8 w - - 0 1":   "White has no king",
		"4kk2/8/8/8/8/8/8/4K3 w":        "Black has more than one king",
		"4k3/8/8/8/8/8/8/P3K3 w":        "pawn on the first or last rank",
		"4k3/8/8/8/8/8/4K3 w":           "8 ranks",
		"4k4/8/8/8/8/8/8/4K3 w":         "rank 8 has 9 squares",
		"4k3/8/8/8/8/8/8/4K2X w":        "'X' on rank 1",
		"4k3/8/8/8/8/8/8/4K3":           "side to move is missing",
		"4k3/8/8/8/8/8/8/4K3 x":         "not w or b",
		"4k3/8/8/8/8/8/8/4K3 w Z":       "castling right",
		"4k3/8/8/8/8/8/8/4K3 w - e9":    "en-passant",
		"4k3/8/8/8/8/8/8/4K3 w - - -1":  "half-move clock",
		"4k3/8/8/8/8/8/8/4K3 w - - 0 x": "move number",
		StartFEN + " e4":                "7 fields",
		"8/pp5p/kqp5/2P1Br2/5Pb1/P1NQ4/1P4PP/2K2BbR w - - 0 1":        "Black is in check",
		"rnbqkbnr/pppppppp/pppp4/8/8/PPPP4/PPPPPPPP/RNBQKBNR w - - 0": "more than 16 pieces",
	} {
		if _, err := ParseFEN(fen, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error %v does not say %q", fen, err, want)
		}
	}
}

func TestMovesReadBack(t *testing.T) {
	randomGames(t, 2, func(p *Position) {
		for _, m := range p.LegalMoves() {
			for _, text := range []string{p.SAN(m), p.Coordinates(m), m.String()} {
				if got, err := p.ParseMove(text); got != m {
					t.Errorf("%s: %s reads as %v, want %v (error %v)", p.FEN(), text, got, m, err)
				}
			}
		}
	})
}

func TestParseMove(t *testing.T) {
	const (
		fen   = "1n4k1/P7/8/3pP3/Q1Q5/2p5/QP1B4/R3K2R w KQ d6 0 1"
		stays = "2Rnb1kr/5ppp/8/q3p3/p3P3/4P3/6PP/1Q3BKR b Hh - 0 15"
	)
	for _, c := range []struct{ fen, texts, want string }{
		{StartFEN, "Nf3 nf3 Ngf3 Ng1f3 Ng1-f3 g1f3 g1-f3 G1F3 Nf3!? Nxf3+ ♘f3", "Nf3"},
		{StartFEN, "b4 b2b4 B2B4 Pb4", "b4"},
		{fen, "O-O 0-0 o-o OO O-O+ e1g1 e1h1 Ke1g1", "O-O"},
		{fen, "O-O-O 0-0-0 e1c1 e1a1", "O-O-O"},
		{fen, "a8=Q a8Q a8q a8(Q) a8/Q a7a8q", "a8=Q"},
		{fen, "axb8=B ab8B a7b8b", "axb8=B"},
		{fen, "exd6 ed6 exd6e.p. exd6ep e5d6", "exd6+"},
		{fen, "bxc3 bc3", "bxc3"},
		{fen, "Bxc3 B:c3", "Bxc3"},
		{fen, "be3", "Be3"},
		{fen, "Qa4b3", "Qa4b3"},
		{fen, "Q2b3 Qa2b3", "Q2b3"},
		{fen, "Qcb3", "Qcb3"},
		{stays, "g8h8 O-O", "O-O"},
	} {
		p := mustParse(t, c.fen)
		for _, text := range strings.Fields(c.texts) {
			if m, err := p.ParseMove(text); err != nil || p.SAN(m) != c.want {
				t.Errorf("%s reads as %v, want %s (error %v)", text, m, c.want, err)
			}
		}
	}
	for text, want := range map[string]string{
		"Qb3": "ambiguous", "a8": "ambiguous", "Nf3": "illegal", "d6": "illegal", "e1e3": "illegal", "Kg1": "illegal",
		"": "not a move", "0000": "not a move", "hello": "not a move",
	} {
		if _, err := mustParse(t, fen).ParseMove(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error %v does not say %q", text, err, want)
		}
	}
}

func TestCastlingCoordinates(t *testing.T) {
	for chess960, want := range map[bool]string{false: "e1g1", true: "e1h1"} {
		p, _ := ParseFEN(kiwipete, chess960)
		if m, _ := p.ParseMove("O-O"); p.Coordinates(m) != want {
			t.Errorf("castling is %s, want %s", p.Coordinates(m), want)
		}
	}
}

func FuzzFENAndMove(f *testing.F) {
	f.Add(kiwipete, "O-O")
	f.Add("rk1r4/pppp2PP/8/3pP3/8/8/pp3PPP/5RKR w HFda d6 0 1", "exd6e.p.")
	f.Fuzz(func(t *testing.T, fen, move string) {
		p, err := ParseFEN(fen, len(fen)%2 == 0)
		if err != nil {
			return
		}
		if m, err := p.ParseMove(move); err == nil && !p.IsLegal(m) {
			t.Errorf("%q reads as the illegal %v", move, m)
		}
		for _, m := range p.LegalMoves() {
			next := p.Play(m)
			next.halfMoves, next.moveNumber = 0, 1
			if again, err := ParseFEN(next.FEN(), next.chess960); err != nil || again != next {
				t.Errorf("%v leads to %s, which does not read back (%v)", m, next.FEN(), err)
			}
		}
	})
}
