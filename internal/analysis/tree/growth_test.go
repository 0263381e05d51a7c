package tree

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/game/variants"
	"brethren/internal/testkit/testenv"
)

var quick = api.TreeSettings{Depth: 3}

func openTrees(t testing.TB, dir string, cluster api.Cluster) *Trees {
	trees, err := Open(Config{Dir: dir, Cluster: cluster})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(trees.Close)
	return trees
}

func startCluster(t testing.TB, workers int) *private.Cluster {
	cluster, err := private.Start(private.Config{Workers: workers, Threads: 1, Hash: 4 << 20})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return cluster
}

// spy is a real cluster that keeps its requests.
type spy struct {
	api.Cluster
	mu       sync.Mutex
	requests []api.Request
}

func (s *spy) Start(ctx context.Context, request api.Request) (api.Stream, error) {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	return s.Cluster.Start(ctx, request)
}

func newTrees(t *testing.T) (*Trees, *spy) {
	cluster := &spy{Cluster: startCluster(t, 1)}
	return openTrees(t, t.TempDir(), cluster), cluster
}

func await(t testing.TB, trees *Trees, name string) api.TreeSummary {
	t.Helper()
	if gr := trees.growthOf(testenv.Must(readHeader(trees.db, name))); gr != nil {
		<-gr.done
	}
	return testenv.Must(trees.TreeSummary(context.Background(), name))
}

// grow runs a growth to its end, which must be no failure.
func grow(t testing.TB, trees *Trees, name string, request api.GrowRequest) api.TreeSummary {
	t.Helper()
	if _, err := trees.GrowTree(context.Background(), name, request); err != nil {
		t.Fatal(err)
	}
	summary := await(t, trees, name)
	if summary.Growth.State != api.Done {
		t.Fatalf("the growth ended as %+v", summary.Growth)
	}
	return summary
}

func show(t testing.TB, trees *Trees, name, moves string) api.TreePosition {
	t.Helper()
	position, err := trees.ShowTree(context.Background(), name, strings.Fields(moves))
	if err != nil {
		t.Fatal(err)
	}
	return position
}

func expanded(position api.TreePosition) (san []string) {
	for _, move := range position.Moves {
		if move.Positions > 0 {
			san = append(san, move.SAN)
		}
	}
	return san
}

func TestATreeGoesOnFromWhereItStopped(t *testing.T) {
	dir, cluster := t.TempDir(), &spy{Cluster: startCluster(t, 2)}
	first := openTrees(t, dir, cluster)
	grow(t, first, "t", api.GrowRequest{TreeSettings: quick, Positions: 30})
	first.Close()
	trees := openTrees(t, dir, cluster)
	summary := grow(t, trees, "t", api.GrowRequest{Positions: 25})
	if summary.Positions != 55 || summary.Growth.Positions != 25 || summary.Growth.Before == nil || summary.Settings.Depth != 3 {
		t.Errorf("after 30 and 25 positions: %+v", summary)
	}
	made := map[string]bool{}
	for _, request := range cluster.requests {
		name := request.FEN + strings.Join(slices.Sorted(slices.Values(request.Exclude)), " ")
		if made[name] || !request.Whole || request.Priority != api.Background || len(request.Moves) > 0 || request.Depth != 3 {
			t.Errorf("a search is made twice, has a history or has the wrong settings: %+v", request)
		}
		made[name] = true
	}
	root := show(t, trees, "t", "")
	for i, move := range root.Moves {
		below := show(t, trees, "t", move.SAN)
		switch {
		case i > 0 && move.Score.Value > root.Moves[i-1].Score.Value:
			t.Errorf("%s stands after a worse move", move.SAN)
		case below.Positions != move.Positions:
			t.Errorf("%s has %d positions, and the position after it %d", move.SAN, move.Positions, below.Positions)
		case move.Positions > 0 && (*move.Score != below.Moves[0].Score.Negate() || move.PV[1] != below.Moves[0].Move):
			t.Errorf("%+v does not follow from the best reply, %+v", move, below.Moves[0])
		}
	}
}

func TestMovesSteerTheGrowth(t *testing.T) {
	trees, _ := newTrees(t)
	grow(t, trees, "t", api.GrowRequest{TreeSettings: quick, Positions: 10})
	summary := grow(t, trees, "t", api.GrowRequest{Position: api.Position{Moves: []string{"g4", "h7h5"}}, Positions: 20})
	if below := show(t, trees, "t", "g4 h5"); below.Positions != 19 || summary.Growth.Best.Move != below.Moves[0].Move {
		t.Errorf("below the line: %+v, with the growth %+v", below, summary.Growth)
	}
	if root := show(t, trees, "t", ""); root.Positions != 30 || !slices.Contains(expanded(root), "g4") {
		t.Errorf("the root: %+v", root)
	}
}

const repertoire = `[Event "Main"]

1. d4 d5 (1... Nf6 2. c4 e6 (2... g5?? 3. Bxg5) 3. Nc3) 2. Nf3 Nf6 *

[Event "From a position of a later game"]
[FEN "rnbqkbnr/ppp1pppp/8/3p4/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 2"]

2. g3 *

[Event "Another move order, and a repetition"]

1. Nf3 d5 (1... Nf6 2. Ng1 Ng8) 2. d4 Ke5 3. a3 *
`

// repertoirePositions counts the different positions of repertoire, up to its illegal move.
const repertoirePositions = 16

func TestARepertoireIsSearchedWithItsVariationsAndTranspositions(t *testing.T) {
	trees, _ := newTrees(t)
	summary := grow(t, trees, "t", api.GrowRequest{PGN: repertoire, TreeSettings: quick, Positions: repertoirePositions})
	if warnings := summary.Growth.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "line 12") {
		t.Errorf("warnings: %q", warnings)
	}
	for moves, want := range map[string]int{
		"d4 Nf6 c4 e6 Nc3": 1, "d4 Nf6 c4 g5": 2, "Nf3 d5 g3": 1, "Nf3 d5 d4": 2, "d4 d5 Nf3": 2, "c4 Nf6 d4": 5,
		"Nf3 Nf6 Ng1 Ng8": repertoirePositions, "a3": 0,
	} {
		if got := show(t, trees, "t", moves).Positions; got != want {
			t.Errorf("%s: %d positions, want %d", moves, got, want)
		}
	}
	replies := show(t, trees, "t", "d4 Nf6 c4").Moves
	if worst := replies[len(replies)-1]; worst.SAN != "g5" || worst.Repertoire || worst.Score.Value > -50 {
		t.Errorf("the move that is marked as a blunder: %+v", worst)
	}
	again := grow(t, trees, "t", api.GrowRequest{PGN: repertoire, Positions: 1})
	if again.Positions != repertoirePositions+1 {
		t.Errorf("the same file again gave %d positions", again.Positions)
	}
}

func TestASideGetsFewMovesAndManyReplies(t *testing.T) {
	trees, _ := newTrees(t)
	// whiteToBlack grows a tree for a side, and divides White's moves in a position by Black's.
	whiteToBlack := func(name string, side api.Side) float64 {
		grow(t, trees, name, api.GrowRequest{PGN: "1. f4 *", TreeSettings: api.TreeSettings{Depth: 4, Side: side}, Positions: 150})
		var moves, nodes [2]float64 // of the positions with a subtree, by the side to move
		_, _ = view(t.Context(), trees.db, name, func(h *header, g *graph) (int, error) {
			x := exporter{header: h, graph: g, top: cursor{node: g.root()}}
			return 0, x.walk(func(n *node, _ int64) error {
				if side := map[bool]int{true: 0, false: 1}[n.white]; n.size > 5 {
					nodes[side], moves[side] = nodes[side]+1, moves[side]+float64(len(g.edges(n)))
				}
				return nil
			})
		})
		return moves[0] / nodes[0] / (moves[1] / nodes[1])
	}
	if white, black := whiteToBlack("t", api.White), whiteToBlack("u", api.Black); white >= 1 || black <= 1 || black < 1.3*1.3*white {
		t.Errorf("White has %.2f times Black's moves in its own repertoire, and %.2f times in Black's", white, black)
	}
	if own := show(t, trees, "t", "f4").Positions; own < 140 {
		t.Errorf("only %d of 150 positions are below the repertoire's move", own)
	}
}

func TestAGrowthEndsAtAProvenWin(t *testing.T) {
	trees, _ := newTrees(t)
	const mateInTwo = "r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - - 1 1"
	summary := grow(t, trees, "t", api.GrowRequest{Position: api.Position{FEN: mateInTwo}, TreeSettings: api.TreeSettings{Depth: 7}})
	if summary.Positions != 1 || summary.Best.Score.String() != "#2" || summary.Growth.Message != string(errProven) {
		t.Errorf("%+v, with %+v", summary, summary.Best)
	}
}

func TestAPerpetualCheckIsADrawThatEndsWhereItRepeats(t *testing.T) {
	trees, _ := newTrees(t)
	const checksOrMated = "6k1/6p1/8/7Q/1p6/1qr5/pp4PP/7K w - - 0 1"
	summary := grow(t, trees, "t", api.GrowRequest{Position: api.Position{FEN: checksOrMated}, TreeSettings: api.TreeSettings{Depth: 8}, Positions: 25})
	root, again := show(t, trees, "t", ""), show(t, trees, "t", "Qe8+ Kh7 Qh5+ Kg8")
	if !drawn(variants.GameScore(*summary.Best.Score)) || again.Positions != root.Positions || len(summary.Best.PV) > 12 {
		t.Errorf("the root has %+v, and after a round of checks %+v", root, again)
	}
}

// In an ending, the clock tells repeated positions apart, so nothing but the limit on shuffling ends these lines.
func TestAGrowthDoesNotDigIntoAShufflingDraw(t *testing.T) {
	trees, cluster := newTrees(t)
	const wrongBishop = "k7/P7/8/8/8/8/8/K5B1 w - - 0 1"
	grow(t, trees, "t", api.GrowRequest{Position: api.Position{FEN: wrongBishop}, TreeSettings: quick, Positions: 150})
	for _, request := range cluster.requests {
		if clock := testenv.Must(strconv.Atoi(strings.Fields(request.FEN)[4])); clock >= shuffleLimit/drawnShuffle {
			t.Fatalf("it searched %s", request.FEN)
		}
	}
}

func TestAScoreNeverServesAnotherFiftyMoveClock(t *testing.T) {
	trees, _ := newTrees(t)
	const board = "R7/P4k2/8/8/8/8/r7/6K1 w - - "
	settings := api.TreeSettings{Depth: 8}
	late := grow(t, trees, "late", api.GrowRequest{Position: api.Position{FEN: board + "98 90"}, TreeSettings: settings, Positions: 10})
	fresh := grow(t, trees, "fresh", api.GrowRequest{Position: api.Position{FEN: board + "0 90"}, TreeSettings: settings, Positions: 10})
	if !drawn(variants.GameScore(*late.Best.Score)) || variants.GameScore(*fresh.Best.Score) < 200 {
		t.Errorf("with the clock at 98: %+v %v; at 0: %+v %v", late.Best, late.Best.Score, fresh.Best, fresh.Best.Score)
	}

	const round = "Nf3 Nf6 Ng1 Ng8 "
	grow(t, trees, "round", api.GrowRequest{PGN: round, TreeSettings: quick, Positions: 4})
	_, err := trees.ShowTree(t.Context(), "round", strings.Fields(strings.Repeat(round, 24)))
	if api.KindOf(err) != api.Invalid || !strings.Contains(err.Error(), "fifty-move clock") {
		t.Errorf("after 96 plies of repetitions: %v", err)
	}
}

func TestADrawByRuleIsNamedAsInOtherReports(t *testing.T) {
	trees, _ := newTrees(t)
	grow(t, trees, "t", api.GrowRequest{Position: api.Position{FEN: "8/8/8/3k4/8/2n5/8/1R2K3 b - - 99 90"}, TreeSettings: quick, Positions: 1})
	for move, want := range map[string]string{"Nxb1": "insufficient_material", "Kd4": "fifty_moves"} {
		if got := show(t, trees, "t", move).Outcome; got != want {
			t.Errorf("after %s the outcome is %q, want %q", move, got, want)
		}
	}
}

func TestLargeShogi(t *testing.T) {
	trees, _ := newTrees(t)
	grow(t, trees, "t", api.GrowRequest{Position: api.Position{Variant: "daidai"}, TreeSettings: api.TreeSettings{Depth: 1}, Positions: 8})
	best := show(t, trees, "t", "").Moves[0]
	summary := grow(t, trees, "t", api.GrowRequest{Position: api.Position{Moves: []string{best.SAN}}, Positions: 4})
	if below := show(t, trees, "t", best.Move); summary.Positions != 12 || below.Positions != best.Positions+4 || below.WhiteToMove {
		t.Errorf("%d positions, and below %s %+v", summary.Positions, best.SAN, below)
	}
	if text := export(t, trees, "t", "", api.PGN); !strings.Contains(text, `[Variant "daidai"]`) || !strings.Contains(text, "1. "+best.SAN) {
		t.Errorf("the PGN: %s", text)
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	trees, _ := newTrees(t)
	grow(t, trees, "t", api.GrowRequest{TreeSettings: quick, Positions: 3})
	const ending = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
	for _, c := range []struct {
		name    string
		request api.GrowRequest
		want    string
	}{
		{"../x", api.GrowRequest{}, "cannot name a tree"},
		{"new", api.GrowRequest{Position: api.Position{Moves: []string{"e5"}}}, "move 1"},
		{"new", api.GrowRequest{Position: api.Position{FEN: "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"}}, "stalemate"},
		{"new", api.GrowRequest{PGN: "1. e5 *"}, "line 1"},
		{"new", api.GrowRequest{PGN: "{ a comment }"}, "no game"},
		{"new", api.GrowRequest{Positions: -1}, "negative"},
		{"new", api.GrowRequest{TreeSettings: api.TreeSettings{Side: "red"}}, "white, black or both"},
		{"t", api.GrowRequest{Position: api.Position{FEN: ending}}, "another root"},
		{"t", api.GrowRequest{Position: api.Position{Variant: "daidai"}}, "another game"},
		{"t", api.GrowRequest{PGN: `[FEN "` + ending + `"] 1. e4 *`}, "no game of the repertoire"},
		{"t", api.GrowRequest{Position: api.Position{Moves: []string{"a3", "a3"}}}, "move 2"},
	} {
		if _, err := trees.GrowTree(t.Context(), c.name, c.request); api.KindOf(err) != api.Invalid || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.request, err, c.want)
		}
	}
	if list := testenv.Must(trees.ListTrees(t.Context())); len(list) != 1 || list[0].Positions != 3 || list[0].Growth.Positions != 3 {
		t.Errorf("afterwards: %+v", list)
	}
}

// The second Trees stands for another process: it shares only the folder.
func TestOnlyOneProcessGrowsATreeAndAnyCanStopIt(t *testing.T) {
	dir, cluster := t.TempDir(), startCluster(t, 1)
	grower, other := openTrees(t, dir, cluster), openTrees(t, dir, cluster)
	testenv.Must(grower.GrowTree(t.Context(), "t", api.GrowRequest{TreeSettings: quick}))
	grow(t, other, "beside", api.GrowRequest{TreeSettings: quick, Positions: 5})
	if _, err := other.GrowTree(t.Context(), "t", api.GrowRequest{}); api.KindOf(err) != api.Conflict {
		t.Errorf("a second growth: %v", err)
	}
	if growth := testenv.Must(other.TreeSummary(t.Context(), "t")).Growth; growth.Ended() {
		t.Errorf("seen from the other: %+v", growth)
	}
	if growth := testenv.Must(other.StopTree(t.Context(), "t")).Growth; growth.Message != string(errStopped) {
		t.Errorf("after the stop: %+v", growth)
	}
	await(t, grower, "t")
	grow(t, other, "t", api.GrowRequest{Positions: 2})
	if err := other.DeleteTree(t.Context(), "t"); err != nil {
		t.Fatal(err)
	}
	var others int
	beside := testenv.Must(readHeader(other.db, "beside")).id
	err := other.db.QueryRow(`SELECT (SELECT count(*) FROM tree_nodes WHERE id >> 32 != ?1) + (SELECT count(*) FROM tree_edges WHERE parent >> 32 != ?1)`, beside).Scan(&others)
	if err != nil || others != 0 || show(t, other, "beside", "").Positions != 5 {
		t.Errorf("the deletion left %d rows (%v), or harmed another tree", others, err)
	}
}

func TestTheTotalTimeAndALeaseEndAGrowth(t *testing.T) {
	trees, _ := newTrees(t)
	if growth := grow(t, trees, "t", api.GrowRequest{TreeSettings: quick, TotalTimeMS: 50}).Growth; growth.Message != string(errTime) {
		t.Errorf("with a total time: %+v", growth)
	}
	if growth := grow(t, trees, "t", api.GrowRequest{LeaseMS: 1}).Growth; growth.Message != string(errAbandoned) {
		t.Errorf("with a lease: %+v", growth)
	}
}

func TestAGrowthWaitsWhileItCannotSave(t *testing.T) {
	trees, _ := newTrees(t)
	testenv.Must(trees.db.Exec(`CREATE TRIGGER full BEFORE INSERT ON tree_edges WHEN (SELECT count(*) FROM tree_edges) >= 5
		BEGIN SELECT RAISE(FAIL, 'the disk is full'); END`))
	testenv.Must(trees.GrowTree(t.Context(), "t", api.GrowRequest{TreeSettings: quick, Positions: 20}))
	testenv.Eventually(t, "the message", func() bool {
		growth := testenv.Must(trees.TreeSummary(t.Context(), "t")).Growth
		return growth.State == api.Queued && strings.Contains(growth.Message, "the disk is full")
	})
	testenv.Must(trees.db.Exec(`DROP TRIGGER full`))
	if summary := await(t, trees, "t"); summary.Growth.State != api.Done || show(t, trees, "t", "").Positions != 20 {
		t.Errorf("with room again: %+v", summary)
	}
}
