package split

import (
	"slices"

	"brethren/internal/game"
)

// headStart is the next iteration's search of a line that has ended before the others. A worker gains more
// there than as one more helper on the slowest line. Until that iteration takes it over, it only fills the tables.
// The last line's is never taken over, since that line is searched together with the moves that have none.
type headStart struct {
	move    game.Move
	window  window
	tree    *tree
	failure *game.Line // the last window's bound, while it is searched again
	nodes   uint64     // in the windows that failed
}

// startAhead gives a head start to the line that a root has found, unless it has one.
func (d *Deepening) startAhead(root *node) {
	move, depth := root.best.PV[0], d.progress.Depth+2
	if !d.sideBySide || depth > d.maxDepth || slices.ContainsFunc(d.ahead, func(h *headStart) bool { return h.move == move }) {
		return
	}
	h := &headStart{move: move, window: newWindow(depth, root.best.Score)}
	d.ahead = append(d.ahead, h)
	d.openAhead(h)
}

func (d *Deepening) openAhead(h *headStart) {
	h.tree = newTree(d.Policy, d.costs, h.window.root(), []game.Move{h.move})
}

// widenAhead searches again if a head start has ended outside its window.
func (d *Deepening) widenAhead(h *headStart) {
	if !h.tree.over() {
		return
	}
	root := h.tree.root
	h.failure = nil
	if line := root.line(); line.Bound != game.Exact {
		h.failure, h.nodes = &line, h.nodes+root.nodes
		h.window.widen(root.best.Score)
		d.openAhead(h)
	}
}

// takeOver makes a head start the search for a line of this iteration. The next Finish reports what it has found
// already, so that the iteration which has just ended is reported with its own lines.
func (d *Deepening) takeOver(index int, h *headStart) {
	d.open = append(d.open, &lineSearch{index: index, end: index + 1, window: h.window, tree: h.tree})
	d.effort[h.move] += h.nodes
	if index == 0 {
		d.failureAhead = h.failure
	}
	if h.tree.over() {
		d.startAhead(h.tree.root)
	}
}
