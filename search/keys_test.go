package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/internal/testkit/testenv"
)

// skewer is won by the quiet move Rh8. The FEN lacks its counters.
const skewer = "R7/P4k2/8/8/8/8/r7/6K1 w - -"

func atClock(board string, clock int) *game.Setup {
	return &game.Setup{FEN: fmt.Sprintf("%s %d 90", board, clock)}
}

func TestADrawByTheClockDoesNotSpoilAWin(t *testing.T) {
	for _, clock := range []int{90, 96, 98} {
		r := newRig(t, Config{})
		r.think(atClock(skewer, clock), game.Limits{Depth: 20, Nodes: 50_000})
		if line, move := r.think(atClock(skewer, 0), game.Limits{Depth: 15}); move != "Rh8" || line.Score < 300 {
			t.Errorf("after a search with the clock at %d, %s scores %d", clock, move, line.Score)
		}
	}
}

// fortress is a locked position in which White is two knights up.
const fortress = "4k3/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/8/1N2K1N1 w - -"

func TestAWinDoesNotHideADrawByTheClock(t *testing.T) {
	for _, board := range []string{"8/8/4k3/3r4/8/8/8/Q3K3 w - -", "8/8/3k4/2p5/2P1K3/2P5/8/B7 w - -", fortress} {
		fresh, _ := newRig(t, Config{}).think(atClock(board, 96), game.Limits{Depth: 8})
		r := newRig(t, Config{})
		r.think(atClock(board, 0), game.Limits{Depth: 14})
		if line, move := r.think(atClock(board, 96), game.Limits{Depth: 8}); outcomeOf(line.Score) != outcomeOf(fresh.Score) {
			t.Errorf("%s: %s scores %d, and %d on a fresh engine", board, move, line.Score, fresh.Score)
		}
	}
}

// An analyst who steps back through a game carries the draw to ever lower clocks, through the table.
func TestADrawByTheClockStaysAtItsClockWhenReadFromTheTable(t *testing.T) {
	r := newRig(t, Config{})
	const board = "8/8/4k3/3r4/8/8/8/QR2K3 w - -"
	for clock := 98; clock >= 70; clock -= 2 {
		r.think(atClock(board, clock), game.Limits{Depth: 8, Nodes: 10_000})
	}
	for _, clock := range []int{64, 0} {
		if line, move := r.think(atClock(board, clock), game.Limits{Depth: 6}); line.Score < 150 {
			t.Errorf("with the clock at %d, %s scores %d", clock, move, line.Score)
		}
	}
}

// In opposition, only Kb4 wins. After shuffle, Kb4 repeats for the third time.
const (
	opposition = "8/8/1k6/8/2K5/1P6/8/8 w - - 0 1"
	shuffle    = " moves Kb4 Kc6 Kc4 Kb6 Kb4 Kc6 Kc4 Kb6"
)

func TestARepetitionHoldsOnlyInItsOwnGame(t *testing.T) {
	r := newRig(t, Config{})
	for _, history := range []string{shuffle, "", shuffle, ""} {
		line, move := r.think(setupOf(t, opposition+history), game.Limits{Depth: 16})
		if history == "" && (move != "Kb4" || !line.Score.IsWin()) || history != "" && outcomeOf(line.Score) != 0 {
			t.Errorf("after %q, %s scores %d", history, move, line.Score)
		}
	}
}

// In this game Rh8 no longer wins, because Kg7 then repeats for the third time.
func TestAnEntryThatDependsOnARepetitionDoesNotSpoilAWin(t *testing.T) {
	r := newRig(t, Config{})
	const repeating = "7R/P5k1/8/8/8/8/r7/6K1 w - - 0 1 moves Rb8 Kh7 Rh8 Kg7 Ra8 Kf7"
	if value := r.value(r.at(repeating, "Rh8", 30, -2, -1)); value.Score < -1 {
		t.Errorf("with the repetition, Rh8 scores %d", -value.Score)
	}
	if line, move := r.think(atClock(skewer, 0), game.Limits{Depth: 15}); move != "Rh8" || line.Score < 300 {
		t.Errorf("without it, %s scores %d", move, line.Score)
	}
}

// withRepetition returns a game that ends in the position, and in which the positions after some random
// quiet moves have occurred twice. The first of the moves is first, if that is quiet.
func withRepetition(pos chess.Position, first chess.Move, random *rand.Rand) *game.Setup {
	setup := &game.Setup{FEN: pos.FEN()}
	for tries, cycles := 0, 0; tries < 200 && cycles < 2; tries++ {
		at, cycle := pos, []game.Move{}
		for i := 0; i < 4 && at.HasMoves(); i++ {
			moves := at.LegalMoves()
			m := moves[random.IntN(len(moves))]
			if i == 0 && cycles == 0 && tries < 100 {
				m = first
			} else if i >= 2 {
				there := chess.Move(cycle[i-2])
				back := slices.IndexFunc(moves, func(m chess.Move) bool { return m.From() == there.To() && m.To() == there.From() })
				m = moves[max(back, 0)]
			}
			at, cycle = at.Play(m), append(cycle, game.Move(m))
		}
		if at.Key() == pos.Key() {
			setup.Moves, cycles = slices.Concat(setup.Moves, cycle, cycle), cycles+1
		}
	}
	return setup
}

// Each position is won by a quiet move, which a draw in the table would hide. The depth finds the win.
var clearWins = []struct {
	fen   string
	depth game.Depth
}{
	{skewer + " 0 1", 15},
	{opposition, 6},
	{"8/R7/8/K7/8/kp6/8/8 w - - 0 1", 10},
	{"8/8/8/4k3/8/8/8/R3K3 w - - 0 1", 4},
	{"1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1", 6},
	{"r3k3/p7/8/3N4/8/8/3B1PPP/6K1 w - - 0 1", 5},
	{"q3k3/5pp1/8/8/8/7R/5PPP/1R4K1 w - - 0 1", 5},
	{"3q1k2/5pp1/8/6N1/8/8/5PPP/4Q1K1 w - - 0 1", 5},
	{"2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1", 12},
}

// earlierSearch is a search of the position, or of one on its winning line, with a random clock, history
// and options.
func earlierSearch(fen string, line []game.Move, random *rand.Rand) *game.Setup {
	pos, ply := testenv.Must(chess.ParseFEN(fen, false)), random.IntN(2)*random.IntN(min(3, len(line)))
	for _, move := range line[:ply] {
		pos = pos.Play(chess.Move(move))
	}
	setup := &game.Setup{}
	if random.IntN(3) == 0 {
		pos.SetHalfMoves(random.IntN(2) * random.IntN(84))
		setup = withRepetition(pos, chess.Move(line[ply]), random)
	} else {
		pos.SetHalfMoves(99 - random.IntN([]int{4, 4, 10, 100}[random.IntN(4)]))
		setup.FEN = pos.FEN()
	}
	if random.IntN(5) == 0 {
		setup.Contempt, setup.IgnoreFiftyMoves = game.Score(random.IntN(401)-200), random.IntN(2) == 0
	}
	return setup
}

func TestAClearWinSurvivesAnyEarlierSearches(t *testing.T) {
	r, random := newRig(t, Config{}), rand.New(rand.NewPCG(12, 12))
	for _, win := range clearWins {
		r.hub.Clear()
		r.searcher.Forget()
		fresh, _ := r.think(&game.Setup{FEN: win.fen}, game.Limits{Depth: win.depth})
		if fresh.Score < 300 {
			t.Errorf("%s is no clear win: %d", win.fen, fresh.Score)
			continue
		}
		for range 3 {
			r.hub.Clear()
			r.searcher.Forget()
			var earlier []game.Setup
			for range 1 + random.IntN(3) {
				setup := earlierSearch(win.fen, fresh.PV, random)
				r.think(setup, game.Limits{Depth: 30, Nodes: 30_000})
				earlier = append(earlier, *setup)
			}
			if line, move := r.think(&game.Setup{FEN: win.fen}, game.Limits{Depth: win.depth}); line.Score < 250 {
				t.Errorf("%s: %s scores %d, not %d, after %+v", win.fen, move, line.Score, fresh.Score, earlier)
			}
		}
	}
}

func TestTranspositionsWithoutRepetitionsShareTheirWork(t *testing.T) {
	// The first search is three plies deeper, since an iteration that fails high stores less than its depth.
	r, limits := newRig(t, Config{}), game.Limits{Depth: 14}
	r.think(setupOf(t, chess.StartFEN+" moves e4 e5 Nf3 Nc6 Nc3 Nf6"), limits)
	cold := r.thread.Nodes
	for _, other := range []string{
		chess.StartFEN + " moves Nc3 Nf6 Nf3 Nc6 e4 e5",
		"r1bqkb1r/pppp1ppp/2n2n2/4p3/4P3/2N2N2/PPPP1PPP/R1BQKB1R w KQkq - 12 30",
		chess.StartFEN + " moves Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Nc3 Nc6 e4 e5", // a pawn has moved since the repetition
	} {
		r.think(setupOf(t, other), game.Limits{Depth: 11})
		if r.thread.Nodes > cold/25 {
			t.Errorf("%s took %d nodes, after %d for its transposition", other, r.thread.Nodes, cold)
		}
	}
}

func TestAResultIsExportedUnderTheKeyOfWhatItDependsOn(t *testing.T) {
	const board = "r3k3/rr6/8/8/8/8/8/4K1NN w - - "
	keys := map[uint64]string{}
	for _, root := range []string{
		board + "0 80", board + "50 80", board + "97 80", board + "98 80",
		board + "0 80 moves Kd1 Kd8 Ke1 Ke8", board + "0 80 moves Kd1 Kd8 Ke1 Ke8 Kd1 Kf8 Ke1 Ke8 Kf1 Kf8 Ke1 Ke8",
	} {
		r := newRig(t, Config{})
		r.thread.Port.Export = 1
		r.value(r.at(root, "Ke2", 3, -game.Infinite, game.Infinite))
		var last hashtable.Entry
		r.thread.Port.Drain(func(box *share.Outbox) { last = box.Entries[len(box.Entries)-1] })
		if other, taken := keys[last.Key]; taken || last.Depth != 3 {
			t.Errorf("%s exported %+v, under the key of %q", root, last, other)
		}
		keys[last.Key] = root
	}
}

func TestADrawByRuleLeavesTheCorrectionHistoriesAlone(t *testing.T) {
	r := newRig(t, Config{})
	r.think(atClock(fortress, 96), game.Limits{Depth: 4})
	root := r.searcher.root
	if pawns, _, _, _ := r.searcher.history.corrections.entries(root); *pawns != 0 {
		t.Errorf("the root's pawns have a correction of %d", *pawns)
	}
}
