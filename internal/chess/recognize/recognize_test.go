package recognize

import (
	"math/rand/v2"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/endings"
)

func describe(a Answer) string {
	switch {
	case a.Bound == game.Exact:
		return "draw"
	case a.Score.IsWin() && a.Bound == game.Lower:
		return "win"
	case a.Score.IsLoss() && a.Bound == game.Upper:
		return "loss"
	}
	return [...]string{game.NoBound: "unknown", game.Lower: "at least a draw", game.Upper: "at most a draw"}[a.Bound]
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct{ name, fen, want string }{
		{"bare kings", "8/8/3k4/8/8/3K4/8/8 w", "draw"},
		{"a minor piece each", "8/8/3k1n2/8/8/3KB3/8/8 b", "draw"},
		{"a bishop mates in the corner", "kn6/8/1K6/8/8/8/4B3/8 w", "unknown"},
		{"a knight mates a pawn's king", "8/8/8/8/8/p2N4/k1K5/8 w", "unknown"},
		{"a knight cannot beat a centre pawn", "8/8/8/3kp3/8/3N4/2K5/8 w", "at most a draw"},
		{"two knights", "8/8/3k4/8/8/3K4/3NN3/8 w", "draw"},
		{"two knights mate in one", "k7/3N4/1K6/3N4/8/8/8/8 w", "at least a draw"},
		{"the wrong bishop", "1k6/8/P7/P1K5/8/4B3/8/8 w", "draw"},
		{"the right bishop", "1k6/8/P7/P1K5/8/3B4/8/8 w", "at least a draw"},
		{"pawns on both edges", "1k6/8/P7/2K4P/8/8/8/8 b", "at most a draw"},
		{"the opposition", "8/8/4k3/8/4K3/4P3/8/8 b", "loss"},
		{"the opposition lost", "8/8/4k3/8/4K3/4P3/8/8 w", "draw"},
		{"a rook with anything", "8/6k1/8/8/8/8/PPP2N2/2KR1B2 b", "loss"},
		{"a hanging rook", "8/8/3k4/3R4/8/8/8/2K5 b", "at most a draw"},
		{"a trapped rook, and then the wrong bishop", "RB6/P7/2k5/8/8/8/8/7K b", "at most a draw"},
		{"stalemate", "7k/5Q2/6K1/8/8/8/8/8 b", "draw"},
		{"bishops of both colours", "8/8/3k4/8/8/8/8/2KBB3 w", "win"},
		{"bishops of one colour", "8/8/3k4/8/8/8/8/2KB1B2 w", "draw"},
		{"bishop and knight", "8/8/3k4/8/8/8/8/2KBN3 w", "win"},
		{"a trapped knight", "8/8/8/8/8/5k2/8/K1B4N w", "at least a draw"},
		{"bishop and knight, too late", "8/8/3k4/8/8/8/8/2KBN3 w - - 60 90", "at least a draw"},
		{"the start", chess.StartFEN, "unknown"},
	} {
		pos, err := chess.ParseFEN(c.fen, false)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got := describe(Probe(&pos)); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

// The counts are the known ones for this ending.
func TestBitbaseCounts(t *testing.T) {
	var white, black int
	for pawn := range 64 {
		for king := range 64 {
			white += kpk().whiteToMove[pawn][king].Count()
			black += kpk().blackToMove[pawn][king].Count()
		}
	}
	if white != 124960 || black != 97604 {
		t.Errorf("White wins %d with the move and %d without", white, black)
	}
}

// interval is the outcomes that an answer allows: -1, 0 or 1 for the side to move.
func interval(pos *chess.Position) (least, most int) {
	if !pos.HasMoves() {
		if pos.InCheck() {
			return -1, -1
		}
		return 0, 0
	}
	return allowed(Probe(pos))
}

func allowed(a Answer) (least, most int) {
	least, most = -1, 1
	sign := int(max(-1, min(1, a.Score)))
	if a.Bound&game.Lower != 0 {
		least = sign
	}
	if a.Bound&game.Upper != 0 {
		most = sign
	}
	return least, most
}

// This needs no tablebases, so it reaches material beyond them.
func TestAnswersAreSymmetricAndAgreeWithTheNextMove(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{
		"KPvK", "KPPPvK", "KBPPvK", "KBBPvK", "KNNvK", "KBvKN", "KPvKN", "KNNvKB", "KNNvKN", "KRvK", "KBBvK", "KBBBvK",
		"KBNvK", "KRBPPvK", "KQQQRRvK", "KRBNPPPPvK",
	} {
		for range 1500 {
			pos := endings.Random(name, rng)
			answer := Probe(&pos)
			for _, image := range endings.Images(pos, nil) {
				if Probe(&image) != answer {
					t.Fatalf("%s and %s differ", pos.FEN(), image.FEN())
				}
			}
			least, most := -1, -1
			for _, move := range pos.LegalMoves() {
				next := pos.Play(move)
				low, high := interval(&next)
				least, most = max(least, -high), max(most, -low)
			}
			if !pos.HasMoves() {
				least, most = interval(&pos)
			}
			if low, high := allowed(answer); low > most || high < least || max(answer.Score, -answer.Score) >= game.MinTableWin {
				t.Fatalf("%s: %s (%d), but its moves give %d to %d", pos.FEN(), describe(answer), answer.Score, least, most)
			}
		}
	}
}
