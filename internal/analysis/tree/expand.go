package tree

import (
	"strings"

	"brethren/internal/api"
	"brethren/internal/game"
)

// addPosition makes a node, whose first parent is given by its ID.
func (g *graph) addPosition(p position, first int64) *node {
	n := &node{fen: p.fen, white: p.white, first: first, rest: noLine, shuffling: shuffleLimit}
	switch p.outcome {
	case "":
	case api.Checkmate:
		n.state, n.rest.score = over, game.MatedIn(0)
	default:
		n.state, n.rest.score = over, game.Draw
	}
	return g.add(g.keyOf(p), n)
}

// link returns the edge for a move that leads to a position. It adds the edge, and
// the position, if the tree lacks them. The caller backs up both of its ends.
func (g *graph) link(n *node, move string, to position) *edge {
	if e := g.edge(n, move); e != nil {
		return e
	}
	child := g.find(g.keyOf(to))
	if child == nil {
		child = g.addPosition(to, n.id)
	}
	return g.addEdge(n, move, child)
}

// recordFirst takes in a node's first search.
func (g *graph) recordFirst(n *node, result line) {
	n.state, n.rest = searched, result
	for above := n; ; above = g.node(above.first) {
		above.size++
		g.touch(above)
		if above.first == 0 {
			break
		}
	}
	g.backUp(n)
}

// recordNext takes in a search that left out the node's best unexpanded move too,
// and so expands that move, which leads to the given position. Until the child has
// a search of its own, it has the score that the node's earlier search gave it.
func (g *graph) recordNext(n *node, result line, to position) {
	child := g.link(n, n.restMove(), to).child
	if !child.value.known() && child.state == unsearched {
		_, pv, _ := strings.Cut(n.rest.pv, " ")
		child.rest = line{(-n.rest.score).ToTable(1), max(n.rest.depth-1, 0), pv}
	}
	shuffling := 0
	switch {
	case to.clock == 0:
	case drawn(n.rest.score):
		shuffling = n.shuffling + drawnShuffle
	case to.clock > 0:
		shuffling = n.shuffling + 1
	}
	child.shuffling, n.rest = min(child.shuffling, shuffling), result
	g.backUp(n, child)
}

// request marks a node as one that the user wants searched, whatever it costs.
func (n *node) request() { n.requested, n.shuffling = true, 0 }
