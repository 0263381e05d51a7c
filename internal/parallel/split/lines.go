package split

import (
	"slices"

	"brethren/internal/game"
)

// lineSearch finds one line of an iteration: the best of the root's moves from index to end, in their order.
type lineSearch struct {
	index, end int
	window     window
	tree       *tree
	current    bool // the line's score is from this iteration, and no later window has failed low
}

// openIteration starts the next iteration, if there is one.
func (d *Deepening) openIteration() {
	started := d.ahead
	d.sideBySide, d.ahead = d.multiPV > 1 && d.Policy.MaxBatches > 1, nil
	if d.sideBySide {
		d.openSideBySide(started)
	} else {
		d.openLine(0, len(d.progress.Order))
	}
}

// openSideBySide starts all lines at once. Each keeps its move from the last iteration, except the last
// line, which also takes all the moves that had none. So those are refuted once, and not for every line.
func (d *Deepening) openSideBySide(started []*headStart) {
	d.unchallenged = d.multiPV - 1
	for index := range d.unchallenged {
		if at := slices.IndexFunc(started, func(h *headStart) bool { return h.move == d.progress.Order[index] }); at >= 0 {
			d.takeOver(index, started[at])
		} else {
			d.openLine(index, index+1)
		}
	}
	d.openLine(d.multiPV-1, len(d.progress.Order))
}

// challenge follows lines that were searched side by side. The moves without a line are only known to be no
// better than the last line. If another line has turned out worse than that, it becomes the last, and is searched
// again with them. challenge reports whether it started such a search.
func (d *Deepening) challenge() bool {
	p, last := &d.progress, d.multiPV-1
	worst := last
	for index := range slices.Backward(p.Lines[:d.unchallenged]) {
		if p.Lines[index].Score < p.Lines[worst].Score {
			worst = index
		}
	}
	if worst == last || len(p.Order) == d.multiPV {
		return false
	}
	moveToEnd(p.Lines, worst)
	moveToEnd(p.Order[:d.multiPV], worst)
	moveToEnd(d.guesses, worst)
	d.unchallenged--
	d.openLine(last, len(p.Order))
	return true
}

// leader is the index of the best line so far. Among lines that are searched side by side, some still have the last
// iteration's score. So a line passes the first only if this iteration has shown it to be better.
func (d *Deepening) leader() (leader int) {
	if !d.sideBySide {
		return 0
	}
	best := d.progress.Lines[0].Score
	if len(d.open) > 0 && d.open[0].index == 0 {
		if d.failure == nil || d.failure.Bound != game.Upper {
			return 0
		}
		best = d.failure.Score
	}
	for index, line := range d.progress.Lines {
		if index > 0 && line.Score > best && !slices.ContainsFunc(d.open, func(l *lineSearch) bool { return l.index == index && !l.current }) {
			leader, best = index, line.Score
		}
	}
	return leader
}

func (d *Deepening) leadingMove() game.Move {
	if len(d.progress.Lines) == 0 {
		return game.NoMove
	}
	return d.progress.Lines[d.leader()].PV[0]
}

// rank orders a copy of the lines that are searched side by side: the leader, then the rest by score.
func (d *Deepening) rank(p *game.Progress) {
	leader := d.leader()
	if leader != 0 && d.failure != nil {
		p.Lines[0].Score, p.Lines[0].Bound = d.failure.Score, game.Upper
	}
	p.Lines[0], p.Lines[leader] = p.Lines[leader], p.Lines[0]
	sortLines(p, 1)
}

func moveToEnd[T any](list []T, index int) {
	moved := list[index]
	copy(list[index:], list[index+1:])
	list[len(list)-1] = moved
}

func (d *Deepening) openLine(index, end int) {
	if d.progress.Depth >= game.MaxDepth {
		return
	}
	l := &lineSearch{index: index, end: end, window: newWindow(d.progress.Depth+1, d.guesses[index])}
	d.open = append(d.open, l)
	d.openWindow(l)
}

func (d *Deepening) openWindow(l *lineSearch) {
	l.tree = newTree(d.Policy, d.costs, l.window.root(), slices.Clone(d.progress.Order[l.index:l.end]))
}

// closeWindow goes on after a line's tree has its value: with a wider window, another line or the next iteration.
func (d *Deepening) closeWindow(l *lineSearch) Event {
	root := l.tree.root
	for i, child := range root.Children {
		d.effort[child.Move] += root.brothers[i].nodes
	}
	if line := root.line(); line.Bound != game.Exact {
		if l.index == 0 {
			d.failure = &line
		}
		l.current = l.current && line.Bound != game.Upper
		l.window.widen(root.best.Score)
		d.openWindow(l)
		return Changed
	}
	if l.index == 0 {
		d.failure = nil
	}
	d.guesses[l.index] = root.best.Score
	d.open = slices.DeleteFunc(d.open, func(other *lineSearch) bool { return other == l })
	d.startAhead(root)
	switch {
	case len(d.open) > 0 || d.sideBySide && d.challenge():
		return Quiet
	case !d.sideBySide && l.index+1 < d.multiPV:
		d.openLine(l.index+1, len(d.progress.Order))
		return Quiet
	}
	d.closeIteration()
	d.openIteration()
	return Deepened
}
