package tree

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

// randomGame is a small graph of positions, full of transpositions and cycles, with
// a tree that grows in it in a random order. Even positions have White to move.
type randomGame struct {
	*rand.Rand
	moves [][]int // by position: where each move leads. A move is named by its index.
	ids   map[int]int64

	db     *sql.DB
	header *header
	graph  *graph
}

func newRandomGame(db *sql.DB, seed uint64) *randomGame {
	r := &randomGame{Rand: rand.New(rand.NewPCG(seed, 1)), db: db}
	pairs := 2 + r.IntN(4)
	r.moves = make([][]int, 2*pairs)
	for from := range r.moves {
		for _, to := range r.Perm(pairs)[:1+r.IntN(min(pairs, 3))] {
			r.moves[from] = append(r.moves[from], 2*to+1-from%2)
		}
	}
	name := fmt.Sprint("game-", seed)
	if err := create(db, name, rules{}, r.position(0)); err != nil {
		panic(err)
	}
	r.header = testenv.Must(readHeader(db, name))
	r.graph, r.ids = newGraph(db, r.header.id), map[int]int64{0: rootID(r.header.id)}
	return r
}

func (r *randomGame) position(at int) position {
	return position{fen: fmt.Sprint(at), searched: fmt.Sprint(at), white: at%2 == 0, clock: 1}
}

// search makes up a result among the moves that are not excluded. Scores often tie.
func (r *randomGame) search(at int, excluded []string) line {
	for _, move := range r.Perm(len(r.moves[at])) {
		if !slices.Contains(excluded, fmt.Sprint(move)) {
			score := game.Score(10 * (r.IntN(9) - 4))
			switch r.IntN(16) {
			case 0:
				score = game.MateIn(3 + 2*r.IntN(3))
			case 1:
				score = game.MatedIn(2 + 2*r.IntN(3))
			}
			return line{score: score, pv: fmt.Sprint(move)}
		}
	}
	return noLine
}

// step makes a search at a random node, or adds a user's move there.
func (r *randomGame) step() {
	at := r.IntN(len(r.moves))
	if r.ids[at] == 0 {
		return
	}
	g := r.graph
	n, move := g.node(r.ids[at]), r.IntN(len(r.moves[at]))
	switch {
	case r.IntN(6) == 0:
		e := g.link(n, fmt.Sprint(move), r.position(r.moves[at][move]))
		e.child.request()
		e.repertoire, n.inRepertoire, g.changedEdges[e] = true, true, n
		g.backUp(n, e.child)
		r.ids[r.moves[at][move]] = e.child.id
	case n.state == unsearched:
		result := r.search(at, g.excluded(n))
		if result == noLine {
			result = r.search(at, nil)
		}
		g.recordFirst(n, result)
	case n.restMove() != "":
		name := n.restMove()
		to := r.moves[at][name[0]-'0']
		g.recordNext(n, r.search(at, g.excluded(n)), r.position(to))
		r.ids[to] = g.edge(n, name).child.id
	}
}

// reopen saves the tree and forgets all of it that is in memory.
func (r *randomGame) reopen(t *testing.T) {
	if err := save(r.db, r.header, r.graph); err != nil {
		t.Fatal(err)
	}
	if r.IntN(2) == 0 {
		r.graph.empty()
		return
	}
	r.graph.close()
	r.graph = newGraph(r.db, r.header.id)
}

// plainMinimax searches every line, and scores one that repeats a position as a draw.
func plainMinimax(g *graph, n *node, line []*node) game.Score {
	if slices.Contains(line, n) {
		return game.Draw
	}
	best := n.rest.score
	for _, e := range g.edges(n) {
		if n.state != searched || e.move == n.restMove() || e.child.state == unsearched && e.child.rest == noLine {
			continue
		}
		score := -plainMinimax(g, e.child, append(line, n))
		if score >= game.MinMate {
			score--
		} else if score <= -game.MinMate {
			score++
		}
		if best == game.NoScore || score > best {
			best = score
		}
	}
	return best
}

// plainCosts tries every line, and notes the cheapest way to each search.
func plainCosts(g *graph, n *node, p plan, spent int, line []*node, least map[*node]int) {
	if slices.Contains(line, n) {
		return
	}
	if cost := g.searchCost(n, p); cost != never {
		if old, ok := least[n]; !ok || spent+cost < old {
			least[n] = spent + cost
		}
	}
	for _, e := range g.edges(n) {
		if cost := n.edgeCost(e, p); cost != never {
			plainCosts(g, e.child, p, spent+cost, append(line, n), least)
		}
	}
}

func plainCount(g *graph, n *node, seen map[*node]bool) (positions int) {
	if seen[n] {
		return 0
	}
	seen[n] = true
	if n.state == searched {
		positions++
	}
	for _, e := range g.edges(n) {
		positions += plainCount(g, e.child, seen)
	}
	return positions
}

func checkNode(g *graph, n *node) error {
	if want := plainMinimax(g, n, nil); n.value.score != want {
		return fmt.Errorf("position %s has the score %d, and minimax gives %d", n.fen, n.value.score, want)
	}
	for p := range planCount {
		least := map[*node]int{}
		plainCosts(g, n, p, 0, nil, least)
		costs := []int{}
		for leaf := range g.leaves(n, p) {
			costs = append(costs, least[leaf])
		}
		if len(costs) != len(least) || !slices.IsSorted(costs) || append(costs, never)[0] != n.costs[p] {
			return fmt.Errorf("position %s, plan %d: the stored cost is %d, and %d leaves come as %v", n.fen, p, n.costs[p], len(least), costs)
		}
	}
	return nil
}

func TestBackedUpScoresAreThoseOfPlainMinimax(t *testing.T) {
	db := openTrees(t, t.TempDir(), nil).db
	drawnByRepetition := 0
	for seed := range uint64(200) {
		r := newRandomGame(db, seed)
		for step := range 70 {
			r.step()
			if r.IntN(25) == 0 {
				r.reopen(t)
			}
			for _, id := range r.ids {
				if err := checkNode(r.graph, r.graph.node(id)); err != nil {
					t.Fatalf("seed %d, step %d: %v", seed, step, err)
				}
			}
		}
		r.reopen(t)
		g := r.graph
		count, _ := g.counter(g.root())
		for _, id := range r.ids {
			n := g.node(id)
			want := plainCount(g, n, map[*node]bool{})
			if count(n) != want || n.size > want || n.first == 0 && n.size != want {
				t.Fatalf("seed %d: position %s counts %d, and at least %d, instead of %d", seed, n.fen, count(n), n.size, want)
			}
			if n.value == draw && n.rest == noLine {
				drawnByRepetition++
			}
		}
		g.close()
		if g.err != nil {
			t.Fatal(g.err)
		}
	}
	if drawnByRepetition < 50 {
		t.Errorf("only %d fully expanded positions were draws: the graphs test too little", drawnByRepetition)
	}
}
