package search

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/chess/epd"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/testenv"
)

// rig is one thread with its own table.
type rig struct {
	testing.TB
	hub      *share.Hub
	thread   *share.Thread
	searcher *searcher
}

func newRig(t testing.TB, config Config) *rig {
	t.Helper()
	engine, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	table, err := hashtable.New(16 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(table.Close)
	hub := share.NewHub(table)
	thread := share.NewThreadAt(hub)
	return &rig{t, hub, thread, engine.NewSearcher(thread).(*searcher)}
}

// setupOf reads a FEN, and the moves after the word "moves".
func setupOf(t testing.TB, text string) *game.Setup {
	t.Helper()
	fen, moves, _ := strings.Cut(text, " moves ")
	pos, err := chess.ParseFEN(fen, false)
	if err != nil {
		t.Fatal(err)
	}
	setup := &game.Setup{FEN: fen}
	for _, word := range strings.Fields(moves) {
		m, err := pos.ParseMove(word)
		if err != nil {
			t.Fatal(err)
		}
		setup.Moves, pos = append(setup.Moves, game.Move(m)), pos.Play(m)
	}
	return setup
}

// think searches a root, checks that the best line is legal and that a mate's
// ends in mate, and returns the line with its first move in SAN.
func (r *rig) think(setup *game.Setup, limits game.Limits) (game.Line, string) {
	r.Helper()
	root, err := chess.Open(setup)
	if err != nil {
		r.Fatal(err)
	}
	result, err := split.Serial(r.searcher, r.thread, r.hub.Table, split.Task{Setup: setup, Moves: root.Moves(), Limits: limits}, nil)
	if err != nil {
		r.Fatal(err)
	}
	line := result.Lines[0]
	pos := r.searcher.root.pos
	for _, move := range line.PV {
		if pos.Check(move) == chess.NoMove {
			r.Fatalf("%s: the line has the illegal move %v", root.FEN(), chess.Move(move))
		}
		pos = pos.Play(chess.Move(move))
	}
	if plies := int(game.Mate - max(line.Score, -line.Score)); line.Score.IsMate() && line.Bound == game.Exact &&
		(len(line.PV) != plies || !pos.Public().Lost()) {
		r.Errorf("%s: a mate in %d plies has a line of %d, which ends in %s", root.FEN(), plies, len(line.PV), pos.FEN())
	}
	return line, root.SAN(line.PV[0])
}

func TestAwkwardRoots(t *testing.T) {
	r := newRig(t, Config{})
	for _, c := range []struct {
		name, root, move string
		score            game.Score
	}{
		{"218 moves", "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", "", game.MateIn(1)},
		{"one repetition", "8/5K1k/N4R2/P6P/8/8/1P5P/8 b - - 33 66 moves h7h8 f6g6 h8h7 g6f6", "Kh8", game.MatedIn(2)},
		{"mate on the hundredth half-move", "8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "Rh3#", game.MateIn(1)},
		{"back rank", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "Ra8#", game.MateIn(1)},
	} {
		line, move := r.think(setupOf(t, c.root), game.Limits{Depth: 14})
		if line.Score != c.score || c.move != "" && move != c.move {
			t.Errorf("%s: %s scores %d, want %s and %d", c.name, move, line.Score, c.move, c.score)
		}
	}
}

func TestClaimableDrawsAreSearched(t *testing.T) {
	r := newRig(t, Config{})
	long := setupOf(t, chess.StartFEN+" moves Nf3 Nf6 Ng1 Ng8")
	long.Moves = slices.Repeat(long.Moves, 4000)
	if line, move := r.think(long, game.Limits{Depth: 6}); line.Score.IsDecisive() {
		t.Errorf("after 16,000 moves %s scores %d", move, line.Score)
	}
	// The queen is attacked, and every move is quiet.
	setup := setupOf(t, "r3k2r/8/8/3p4/2pP4/1QP5/8/4K3 w - - 100 90")
	if _, move := r.think(setup, game.Limits{Depth: 6}); move[0] != 'Q' {
		t.Errorf("with the clock at 100, %s leaves the queen to be taken", move)
	}
}

func TestContempt(t *testing.T) {
	r := newRig(t, Config{})
	// The side to move is far behind, and has a perpetual check.
	for fen, want := range map[string]game.Score{
		"6k1/6p1/8/7Q/8/7K/qrr5/8 w - - 0 1": -30,
		"8/QRR5/7k/8/7q/8/6P1/6K1 b - - 0 1": 30,
	} {
		setup := &game.Setup{FEN: fen, Contempt: 30}
		if line, move := r.think(setup, game.Limits{Depth: 12}); line.Score < want-1 || line.Score > want+1 {
			t.Errorf("%s: %s scores %d, want %d", fen, move, line.Score, want)
		}
	}
}

func TestMateBeyondTheFiftyMovesIsNoMate(t *testing.T) {
	r := newRig(t, Config{})
	const ladder = "8/7k/R7/8/8/7p/7P/1R5K w - - "
	if line, _ := r.think(setupOf(t, ladder+"0 1"), game.Limits{Depth: 10}); line.Score != game.MateIn(3) {
		t.Errorf("with time in hand the score is %d", line.Score)
	}
	if line, _ := r.think(setupOf(t, ladder+"98 1"), game.Limits{Depth: 10}); line.Score.IsMate() {
		t.Errorf("with the same table and two half-moves left the score is %d", line.Score)
	}
}

func TestZugzwang(t *testing.T) {
	// Morphy's problem: after Ra6 Black is mated only because he must move.
	line, move := newRig(t, Config{}).think(setupOf(t, "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), game.Limits{Depth: 16})
	if move != "Ra6" || line.Score != game.MateIn(3) {
		t.Errorf("%s scores %d", move, line.Score)
	}
}

// matesWithin is a brute-force search: can the side to move mate in so many moves?
func matesWithin(pos *chess.Position, moves int) bool {
	return moves > 0 && slices.ContainsFunc(pos.LegalMoves(), func(m chess.Move) bool {
		next := pos.Play(m)
		if !next.HasMoves() {
			return next.InCheck()
		}
		return moves > 1 && !slices.ContainsFunc(next.LegalMoves(), func(reply chess.Move) bool {
			after := next.Play(reply)
			return !matesWithin(&after, moves-1)
		})
	})
}

func TestMatesAreTrue(t *testing.T) {
	r, random := newRig(t, Config{}), rand.New(rand.NewPCG(5, 6))
	want := 25
	if testing.Short() {
		want = 5
	}
	for found := 0; found < want; {
		var pieces []chess.Placement
		for _, letter := range "KQRBNPkrnpp" {
			piece := chess.Piece(strings.IndexRune(".PNBRQK..pnbrqk", letter))
			pieces = append(pieces, chess.Placement{Piece: piece, Square: chess.Square(random.IntN(64))})
		}
		pos, ok := chess.FromPlacements(chess.White, pieces)
		if !ok || !pos.HasMoves() {
			continue
		}
		line, _ := r.think(&game.Setup{FEN: pos.FEN()}, game.Limits{Depth: 6})
		if moves := line.Score.MateMoves(); line.Score.IsMate() && moves > 1 && moves <= 3 {
			found++
			if !matesWithin(&pos, moves) {
				t.Errorf("%s has no mate in %d", pos.FEN(), moves)
			}
		}
	}
}

func TestMateSuite(t *testing.T) {
	records, err := epd.ReadFile(testenv.Data(t, "suites/mates2000.epd"))
	if err != nil {
		t.Fatal(err)
	}
	r, found, step := newRig(t, Config{}), 0, 20
	if testing.Short() {
		step = 250
	}
	for i := 0; i < len(records); i += step {
		best, _ := strconv.Atoi(strings.TrimPrefix(records[i].Args("bm")[0], "#"))
		line, _ := r.think(&game.Setup{FEN: records[i].FEN()}, game.Limits{Nodes: 10_000})
		if moves := line.Score.MateMoves(); line.Score.IsMate() {
			found++
			if moves*best < best*best {
				t.Errorf("%s: mate %d, but the best is %d", records[i].FEN(), moves, best)
			}
		}
	}
	if found == 0 {
		t.Error("no mate was found")
	}
}
