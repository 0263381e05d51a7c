package split

import (
	"cmp"
	"slices"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// Task is a position to search, and when to stop.
type Task struct {
	Setup   *game.Setup
	Moves   []game.Move // the root's moves to search; not empty
	MultiPV int
	Limits  game.Limits
}

// Lines is how many lines the task asks for.
func (t *Task) Lines() int { return min(max(t.MultiPV, 1), len(t.Moves)) }

// Event is what an outcome meant for the root.
type Event uint8

const (
	// Quiet means that the lines have not changed.
	Quiet Event = iota
	// Changed means a new best move, or a score outside its window.
	Changed
	// Deepened means that an iteration has ended.
	Deepened
)

// Deepening is the iterative deepening of one position. It never ends by
// itself before MaxDepth: its owner applies the limits.
type Deepening struct {
	// Policy may be changed at any time, and holds from the next window on.
	Policy Policy

	multiPV  int
	maxDepth game.Depth // beyond which no head start goes
	progress game.Progress
	guesses  []game.Score // each line's last score, before tablebases clamped it
	costs    *costs
	effort   map[game.Move]uint64 // nodes below each root move in this iteration

	open    []*lineSearch // by line
	failure *game.Line    // the first line's last fail high or fail low, until the re-search ends

	// sideBySide says that this iteration started all its lines at once: see openSideBySide. Its first
	// unchallenged lines have not yet been compared with the moves that have no line.
	sideBySide   bool
	unchallenged int
	ahead        []*headStart
	failureAhead *game.Line // of the first line's head start, until it is reported
}

// NewDeepening starts on the iteration after from, which may be empty.
func NewDeepening(task *Task, from game.Progress, policy Policy) *Deepening {
	d := &Deepening{
		Policy: policy, multiPV: task.Lines(), maxDepth: min(cmp.Or(task.Limits.Depth, game.MaxDepth), game.MaxDepth),
		progress: game.Progress{Depth: from.Depth, Effort: from.Effort, Order: slices.Clone(task.Moves)},
		costs:    &costs{subtrees: map[pathKey]cost{}}, effort: map[game.Move]uint64{},
	}
	for _, move := range slices.Backward(from.Order) {
		d.reorder(0, move)
	}
	d.guesses = make([]game.Score, d.multiPV)
	for _, line := range from.Lines {
		if at := len(d.progress.Lines); at < d.multiPV && slices.Contains(d.progress.Order[at:], line.PV[0]) {
			d.guesses[at] = line.Score
			d.promote(at, line)
		}
	}
	d.openLine(0, len(d.progress.Order))
	return d
}

// Progress is the best that is known, the unfinished iteration included.
func (d *Deepening) Progress() game.Progress {
	progress := d.progress
	progress.Lines, progress.Order = slices.Clone(progress.Lines), slices.Clone(progress.Order)
	if d.sideBySide {
		d.rank(&progress)
	}
	return progress
}

// Failure is the first line's bound, while it is searched again with a wider window.
func (d *Deepening) Failure() *game.Line {
	if d.leader() != 0 {
		return nil
	}
	return d.failure
}

// Jobs lists the work that is wanted. The list holds until the next Finish.
func (d *Deepening) Jobs() (jobs []*Assignment) {
	for _, l := range d.open {
		for _, j := range l.tree.jobs {
			j.Urgent = l.tree.isUrgent(j)
		}
		jobs = append(jobs, l.tree.jobs...)
	}
	for _, h := range d.ahead {
		jobs = append(jobs, h.tree.jobs...)
	}
	return jobs
}

// Finish handles the outcome of one of Jobs. It returns the results of the nodes that this completed,
// which belong in every worker's table.
func (d *Deepening) Finish(finished *Assignment, outcome *Outcome, worker string) (event Event, settled []hashtable.Entry) {
	if at := slices.IndexFunc(d.ahead, func(h *headStart) bool { return slices.Contains(h.tree.jobs, finished) }); at >= 0 {
		settled = d.ahead[at].tree.finish(finished, outcome, worker)
		d.widenAhead(d.ahead[at])
		return Quiet, settled
	}
	leading := d.leadingMove()
	if d.failureAhead != nil {
		event, d.failure, d.failureAhead = Changed, d.failureAhead, nil
	}
	for _, l := range slices.Clone(d.open) {
		if slices.Contains(l.tree.jobs, finished) {
			settled = l.tree.finish(finished, outcome, worker)
		} else if !l.tree.over() { // a head start may have ended before this iteration began
			continue
		}
		event = max(event, d.follow(l))
		if l.tree.over() {
			event = max(event, d.closeWindow(l))
		}
	}
	if d.leadingMove() != leading {
		event = max(event, Changed)
	}
	return event, settled
}

// follow updates the lines with the root's best move. A bound replaces an exact line only if its move
// differs.
func (d *Deepening) follow(l *lineSearch) Event {
	root := l.tree.root
	if root.alpha == root.Alpha {
		return Quiet
	}
	line := root.line()
	if line.Score.IsLoss() && !l.tree.over() {
		line.Bound = game.Lower // a move that is not yet searched may lose more slowly
	}
	same := l.index < len(d.progress.Lines) && d.progress.Lines[l.index].PV[0] == line.PV[0]
	if line.Bound == game.Exact || !same {
		d.promote(l.index, line)
		l.current = true
	}
	if same {
		return Quiet
	}
	return Changed
}

func (n *node) line() game.Line {
	return game.Line{Score: n.clamp(n.best.Score), Bound: game.BoundOf(n.best.Score, n.Alpha, n.Beta), PV: n.best.PV}
}

// promote makes line the one at index, and its move the first to search there.
func (d *Deepening) promote(index int, line game.Line) {
	lines := slices.DeleteFunc(d.progress.Lines, func(old game.Line) bool { return old.PV[0] == line.PV[0] })
	lines = slices.Insert(lines, index, line)
	d.progress.Lines = lines[:min(len(lines), d.multiPV)]
	d.reorder(index, line.PV[0])
}

func (d *Deepening) reorder(index int, move game.Move) {
	if from := slices.Index(d.progress.Order, move); from > index {
		copy(d.progress.Order[index+1:], d.progress.Order[index:from])
		d.progress.Order[index] = move
	}
}

// sortLines sorts the lines from an index on by score, and their moves with them.
func sortLines(p *game.Progress, from int) {
	slices.SortStableFunc(p.Lines[from:], func(a, b game.Line) int { return cmp.Compare(b.Score, a.Score) })
	for i, line := range p.Lines {
		p.Order[i] = line.PV[0]
	}
}

// closeIteration sorts the lines by score, and the other moves by the nodes that
// their refutation took.
func (d *Deepening) closeIteration() {
	p := &d.progress
	sortLines(p, 0)
	slices.SortFunc(d.guesses, func(a, b game.Score) int { return cmp.Compare(b, a) })
	slices.SortStableFunc(p.Order[len(p.Lines):], func(a, b game.Move) int { return cmp.Compare(d.effort[b], d.effort[a]) })
	var total uint64
	for _, nodes := range d.effort {
		total += nodes
	}
	p.Effort = float64(d.effort[p.Order[0]]) / float64(max(total, 1))
	p.Depth++
	clear(d.effort)
}

// Branch is one node of the spine, for display.
type Branch struct {
	job.Node          // with the alpha that it has reached
	Moves, Solved int // its children, and those that are done
}

// Spine lists the open PV nodes from the root down, of the first line that is being searched.
func (d *Deepening) Spine() (spine []Branch) {
	if len(d.open) == 0 {
		return nil
	}
	for _, n := range d.open[0].tree.spine {
		branch := Branch{Node: n.Node, Moves: len(n.brothers)}
		branch.Alpha = n.alpha
		for _, b := range n.brothers {
			if b.state == done || b.state == skipped {
				branch.Solved++
			}
		}
		spine = append(spine, branch)
	}
	return spine
}
