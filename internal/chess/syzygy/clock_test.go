package syzygy

import (
	"math/rand/v2"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/lab/endings"
	"brethren/internal/testkit/testenv"
)

// expectAtClock checks Outcome and Best.
func expectAtClock(t *testing.T, tables *Tables, pos chess.Position, clock int, want WDL) {
	t.Helper()
	pos.SetHalfMoves(clock)
	g := &chess.Game{Position: pos}
	outcome, _ := tables.Outcome(&pos)
	verdict, _ := tables.Best(g, pos.LegalMoves(), false)
	ignoring, _ := tables.Best(g, pos.LegalMoves(), true)
	if outcome != want || verdict.Outcome != want || ignoring.Outcome != Win*WDL(want.sign()) {
		t.Errorf("%s: %d, at the root %d, without the rule %d; want %d", pos.FEN(), outcome, verdict.Outcome, ignoring.Outcome, want)
	}
}

func TestTheClockCursesAWin(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	pos := position(t, "8/8/6k1/3B4/3K4/4N3/8/8 w - - 0 1") // mate in 47 plies, which the file gives as 46
	for clock, want := range map[int]WDL{0: Win, 53: Win, 54: CursedWin, 55: CursedWin, 120: CursedWin} {
		expectAtClock(t, tables, *pos, clock, want)
	}
}

// These wins end on the winner's move, so parity shows the true distance.
func TestTheLastPlyDecidesAgainstABareKing(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	rng := rand.New(rand.NewPCG(3, 3))
	for _, name := range []string{"KQvK", "KRvK", "KBBvK", "KBNvK"} {
		for range 6 {
			pos := endings.Random(name, rng)
			dtz, _ := tables.DTZ(&pos)
			plies, sign := abs(dtz), WDL(WDL(dtz).sign())
			if dtz == 0 || !pos.HasMoves() {
				continue
			}
			if (plies%2 == 1) != (dtz > 0) {
				plies++
			}
			expectAtClock(t, tables, pos, chess.FiftyMoves-plies, Win*sign)
			if plies > 1 {
				expectAtClock(t, tables, pos, chess.FiftyMoves-plies+1, CursedWin*sign)
			}
		}
	}
}

// winsInTime is a brute-force search, which reads only WDL and only when the clock is reset.
func winsInTime(tables *Tables, pos *chess.Position, winnerToMove bool) bool {
	if !pos.HasMoves() {
		return pos.InCheck() && !winnerToMove
	}
	if outcome, _ := tables.WDL(pos); winnerToMove && outcome != Win || !winnerToMove && outcome != Loss || pos.HalfMoves() >= chess.FiftyMoves {
		return false
	}
	if pos.HalfMoves() == 0 {
		return true
	}
	for _, move := range pos.LegalMoves() {
		if next := pos.Play(move); winsInTime(tables, &next, !winnerToMove) == winnerToMove {
			return winnerToMove
		}
	}
	return !winnerToMove
}

func TestOutcomesNearTheHundredthHalfMoveAgreeWithBruteForce(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	rng := rand.New(rand.NewPCG(4, 4))
	rounded := 0
	for _, name := range []string{"KQvK", "KPvK", "KQvKR", "KRvKN", "KRvKP", "KQRvK", "KPvKP", "KBBvKN", "KNNvKP"} {
		for tries, found := 0, 0; tries < 2000 && found < 20; tries++ {
			pos := endings.Random(name, rng)
			dtz, _ := tables.DTZ(&pos)
			if dtz == 0 || abs(dtz) > 4 || !pos.HasMoves() {
				continue
			}
			found++
			pos.SetHalfMoves(chess.FiftyMoves - abs(dtz))
			want := Win
			if !winsInTime(tables, &pos, dtz > 0) {
				want = CursedWin
				rounded++
			}
			expectAtClock(t, tables, pos, pos.HalfMoves(), want*WDL(WDL(dtz).sign()))
		}
	}
	if rounded < 10 {
		t.Errorf("only %d distances were rounded", rounded)
	}
}
