package tree

import (
	"math"

	"brethren/internal/api"
)

// plan is a way to price the lines of a tree. A node keeps its least cost for
// every plan, so the side can change from one growth to the next at no cost.
type plan int

const (
	forBoth plan = iota
	forWhite
	forBlack
	// forRequested reaches only the searches that the user's own lines need,
	// nearest first. They come before those of any other plan.
	forRequested
	planCount
)

var plans = map[api.Side]plan{api.Both: forBoth, api.White: forWhite, api.Black: forBlack}

// The prices of a line. Every move costs at least 1, which cycles rely on.
const (
	plyCost        = 10
	drawnPlyCost   = 40 // in a line that is a draw already
	repertoireCost = 1  // of a move from the user's PGN, whatever it gives up

	// For each centipawn that a move gives up.
	errorCost         = 2
	ownErrorCost      = 10
	opponentErrorCost = 1

	// leavingCost is added to the own side's moves where its repertoire has another.
	leavingCost = 200

	// expandCost is added to the first of an expansion's two searches, so that those
	// that are half done are finished before more are begun.
	expandCost = 30

	// never is the cost where nothing is to be searched.
	never = math.MaxInt32
)

// A node's shuffling rises with each move that is neither a capture nor a pawn
// move, and faster where the line is a draw. At the limit, the line stops growing.
const (
	drawnShuffle = 4
	shuffleLimit = 24
)

// owns reports whether the plan is a repertoire for the side to move at a node.
func (p plan) owns(n *node) bool { return p == forWhite && n.white || p == forBlack && !n.white }

// moveCost is the price of a move with a known value, in a searched position.
func (p plan) moveCost(n *node, move value, repertoire bool) int {
	if repertoire {
		return repertoireCost
	}
	cost, loss := plyCost, int(n.value.score-move.score)
	if drawn(move.score) {
		cost = drawnPlyCost
	}
	switch {
	case p == forBoth:
		return cost + loss*errorCost
	case !p.owns(n):
		return cost + loss*opponentErrorCost
	case n.inRepertoire:
		cost += leavingCost
	}
	return cost + loss*ownErrorCost
}

// open reports whether a tree may grow below the node. A proven win needs no more work.
func (n *node) open() bool { return n.value.known() && !n.value.score.IsDecisive() }

// searchCost is the price of the node's own next search: its first, or the one
// that expands the best of its remaining moves.
func (g *graph) searchCost(n *node, p plan) int {
	switch {
	case n.state == over:
		return never
	case p == forRequested:
		if n.state == unsearched && n.requested || n.state == searched && g.edge(n, n.restMove()) != nil {
			return 0
		}
		return never
	case !n.open() || n.shuffling >= shuffleLimit:
		return never
	case n.state == unsearched:
		return 0
	case n.restMove() == "" || n.rest.score.IsDecisive():
		return never
	}
	return p.moveCost(n, value{score: n.rest.score}, false) + expandCost
}

// edgeCost is the price of going on to a child.
func (n *node) edgeCost(e *edge, p plan) int {
	if p == forRequested {
		return 1
	}
	move := n.edgeValue(e)
	if n.state != searched || !n.open() || !move.known() {
		return never
	}
	return p.moveCost(n, move, e.repertoire)
}

// leastCost is the price of the cheapest search at or below a node, by its children's costs.
func (g *graph) leastCost(n *node, p plan) int {
	least := g.searchCost(n, p)
	for _, e := range g.edges(n) {
		if e.child.costs[p] < least {
			least = int(min(int64(least), int64(n.edgeCost(e, p))+int64(e.child.costs[p])))
		}
	}
	return least
}
