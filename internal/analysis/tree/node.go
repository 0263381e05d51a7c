package tree

import (
	"slices"
	"strings"

	"brethren/internal/game"
)

// state is how far a node has come. The database holds these numbers.
type state int

const (
	unsearched state = iota
	searched
	over // the game has ended
)

// line is the result of a search.
type line struct {
	score game.Score
	depth int
	pv    string // moves in coordinates, with spaces between them
}

var noLine = line{score: game.NoScore}

// node is a position of a tree.
type node struct {
	id    int64
	fen   string // as the first line that reached it left it
	white bool   // is to move
	state state

	// rest is the best line among the moves that the last search covered: all but
	// the edges that had a value then. It is noLine when no move is left. Before the
	// first search, it holds what a parent's search expects, if anything.
	rest line

	requested    bool // the user's PGN or moves lead here
	inRepertoire bool // one of its edges is from the user's PGN
	shuffling    int

	value value
	costs [planCount]int

	// first is the parent that reached the node first, or 0 at the root. Those links
	// form a spanning tree, and size counts the searched nodes of its subtree.
	first int64
	size  int

	// These are read from the database when first needed: see graph.edges and graph.parents.
	edges                []*edge
	parents              []*node
	hasEdges, hasParents bool
}

// edge is a move that has a position of its own in the tree.
type edge struct {
	move       string // in coordinates
	child      *node
	repertoire bool
}

// restMove is the best move that is not expanded yet, or "".
func (n *node) restMove() string {
	move, _, _ := strings.Cut(n.rest.pv, " ")
	return move
}

// edge returns the node's edge for a move, or nil.
func (g *graph) edge(n *node, move string) *edge {
	edges := g.edges(n)
	if i := slices.IndexFunc(edges, func(e *edge) bool { return e.move == move }); i >= 0 {
		return edges[i]
	}
	return nil
}

// isRest reports that an edge, which the user added, is also the best move of the
// node's last search. That search's score stands for the move until another search
// has found the next best: the child alone would say nothing of the other moves.
func (n *node) isRest(e *edge) bool { return n.state == searched && e.move == n.restMove() }

func (n *node) edgeValue(e *edge) value {
	if n.isRest(e) {
		return value{score: n.rest.score}
	}
	return e.child.value.forParent()
}

// minimax is the node's value by its own search and its children's values.
func (g *graph) minimax(n *node) value {
	best := value{score: n.rest.score}
	if n.state == searched {
		for _, e := range g.edges(n) {
			if move := n.edgeValue(e); move.compare(best) > 0 {
				best = move
			}
		}
	}
	return best
}

// excluded lists the moves that the node's next search leaves out.
func (g *graph) excluded(n *node) (moves []string) {
	if n.state == searched {
		moves = append(moves, n.restMove())
	}
	for _, e := range g.edges(n) {
		if e.child.value.known() && !n.isRest(e) {
			moves = append(moves, e.move)
		}
	}
	return moves
}

// choice is a move that a node knows of: an edge, or its best unexpanded move.
type choice struct {
	move  string
	value value
	edge  *edge // nil if the move is not expanded
}

// choices lists a node's moves, best first.
func (g *graph) choices(n *node) (choices []choice) {
	for _, e := range g.edges(n) {
		choices = append(choices, choice{e.move, n.edgeValue(e), e})
	}
	if move := n.restMove(); n.state == searched && move != "" && g.edge(n, move) == nil {
		choices = append(choices, choice{move, value{score: n.rest.score}, nil})
	}
	slices.SortFunc(choices, func(a, b choice) int {
		if order := b.value.compare(a.value); order != 0 {
			return order
		}
		return strings.Compare(a.move, b.move)
	})
	return choices
}
