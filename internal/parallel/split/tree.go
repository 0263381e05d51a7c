package split

import (
	"slices"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// Policy says how finely to split. The zero Policy splits only the root, into
// one job at a time.
type Policy struct {
	MaxBatches int    // the most jobs that one node's brothers are packed into
	BatchNodes uint64 // nodes worth a round trip
	SpineNodes uint64 // nodes in a PV subtree worth splitting; zero splits only the root
}

// Assignment is Work that the tree waits for.
type Assignment struct {
	Work
	Cost       uint64 // expected nodes
	LastWorker string // the worker that had it last, if any
	Ply        int
	// Urgent marks work at the deepest node of a spine in this iteration, which the search is waiting for. Any
	// other job is speculative.
	Urgent bool

	owner   *node // nil for a descent
	indices []int // of its Children, among the owner's
}

// tree is one search of the root with one window. A node has at most one child in a full-window search, so
// the open PV nodes form a stack: the spine. Any of them may have null-window scouts running, and the
// deepest may have one descent.
type tree struct {
	policy  Policy
	costs   *costs
	spine   []*node
	descent *Assignment
	jobs    []*Assignment
	root    *node // kept after it leaves the spine
}

// node is a PV node that has been expanded.
type node struct {
	job.Node
	job.Expansion
	pathKey    pathKey
	brothers   []brother // parallel to Expansion.Children
	open       int       // the child in a full-window search, if any is
	eldestDone bool      // the eldest child has its value
	alpha      game.Score
	best       job.Value
	nodes      uint64
}

type brother struct {
	state brotherState
	scout Scout
	high  bool // the scout's score is a lower bound, else an upper
	nodes uint64
}

type brotherState uint8

const (
	pending brotherState = iota
	running
	scouted
	skipped
	done
)

func newTree(policy Policy, costs *costs, root job.Node, order []game.Move) *tree {
	t := &tree{policy: policy, costs: costs}
	t.descend(root, order)
	return t
}

func (t *tree) over() bool { return len(t.jobs) == 0 }

func (t *tree) deepest() *node { return t.spine[len(t.spine)-1] }

func (t *tree) descend(from job.Node, order []game.Move) {
	key := keyOf(from.Path)
	t.descent = &Assignment{
		Work: Work{Node: from, Order: order, SplitDepth: t.costs.splitDepth(t.policy)},
		Cost: t.costs.expect(key, from.Depth), LastWorker: t.costs.lastWorker(key),
		Ply: len(from.Path),
	}
	if t.descent.splits(from) {
		t.descent.Cost = t.policy.SpineNodes // it searches only the subtree below the spine
	}
	t.jobs = append(t.jobs, t.descent)
}

// finish handles a live job's outcome, which must have passed Work.Check. It returns the results of the split nodes
// that this completed.
func (t *tree) finish(finished *Assignment, outcome *Outcome, worker string) (settled []hashtable.Entry) {
	t.drop(func(j *Assignment) bool { return j == finished })
	if finished.owner == nil {
		t.grow(finished.Node, outcome, worker)
	} else {
		t.takeScouts(finished, outcome.Scouts, worker)
	}
	for t.descent == nil && len(t.spine) > 0 && t.advance(t.deepest()) {
		settled = t.close(worker, settled)
	}
	for _, n := range slices.Backward(t.spine) {
		t.makeScoutJobs(n)
	}
	return settled
}

// isUrgent reports whether the tree cannot go on without the job.
func (t *tree) isUrgent(j *Assignment) bool {
	return j == t.descent || t.descent == nil && j.owner == t.deepest()
}

// drop cancels jobs. Their brothers become pending again.
func (t *tree) drop(unwanted func(*Assignment) bool) {
	t.jobs = slices.DeleteFunc(t.jobs, func(j *Assignment) bool {
		if !unwanted(j) {
			return false
		}
		for _, index := range j.indices {
			j.owner.brothers[index].state = pending
		}
		return true
	})
}

func (n *node) index(move game.Move) int {
	return slices.IndexFunc(n.Children, func(c job.Child) bool { return c.Move == move })
}

// grow lengthens the spine by a descent's expansions.
func (t *tree) grow(from job.Node, outcome *Outcome, worker string) {
	t.descent = nil
	for _, expansion := range outcome.Spine {
		n := &node{
			Node: from, Expansion: expansion, pathKey: keyOf(from.Path), alpha: from.Alpha,
			brothers: make([]brother, len(expansion.Children)), best: job.Value{Score: -game.Infinite, Private: expansion.Value.Private},
		}
		for i, child := range n.Children {
			if child.Optional {
				n.brothers[i].state = skipped
			}
		}
		n.brothers[0].state = running
		t.spine = append(t.spine, n)
		from = below(from, n.Children[0].Move, n.Children[0].Depth)
	}
	t.root = t.spine[0]
	t.costs.recordPV(from.Depth, outcome.Nodes-min(outcome.Expanding, outcome.Nodes))
	t.deliver(outcome.Value, outcome.Nodes, worker)
}

// deliver gives the deepest node of the spine the value of its open child.
func (t *tree) deliver(value job.Value, nodes uint64, worker string) {
	n := t.deepest()
	move, score := n.Children[n.open].Move, -value.Score
	n.brothers[n.open].state = done
	n.brothers[n.open].nodes += nodes
	n.nodes += nodes
	n.eldestDone = true
	t.costs.record(n.pathKey.after(move), nodes, worker)
	n.best.Private = n.best.Private || value.Private
	if score > n.alpha || n.best.PV == nil {
		n.best.PV = append([]game.Move{move}, value.PV...)
	}
	n.best.Score = max(n.best.Score, score)
	n.alpha = max(n.alpha, score)
	t.drop(func(j *Assignment) bool {
		return j.owner == n && (n.alpha >= n.Beta || j.Node.Alpha < n.alpha-staleAlpha)
	})
}

func (t *tree) takeScouts(finished *Assignment, scouts []Scout, worker string) {
	n := finished.owner
	for _, scout := range scouts {
		b := &n.brothers[n.index(scout.Move)]
		b.state, b.scout, b.high = scouted, scout, scout.Score > finished.Node.Alpha
		b.nodes += scout.Nodes
		n.nodes += scout.Nodes
		t.costs.record(n.pathKey.after(scout.Move), scout.Nodes, worker)
	}
}

// advance compares the scouts' bounds with the node's alpha, which may have changed since they started. A
// fail high starts a re-search. It reports whether the node has its value.
func (t *tree) advance(n *node) bool {
	if n.alpha >= n.Beta {
		return true
	}
	challenger, waiting := -1, false
	for i := range n.brothers {
		b := &n.brothers[i]
		switch beats := b.scout.Score > n.alpha; {
		case b.state != scouted:
		case b.high && beats:
			if challenger < 0 {
				challenger = i
			}
		case !b.high && !beats:
			b.state = done
			n.best.Score = max(n.best.Score, b.scout.Score)
			n.best.Private = n.best.Private || b.scout.Private
		default:
			b.state = pending
		}
		waiting = waiting || b.state == pending || b.state == running
	}
	if challenger >= 0 {
		n.open, n.brothers[challenger].state = challenger, running
		window := n.Node
		window.Alpha = n.alpha
		t.descend(below(window, n.Children[challenger].Move, n.brothers[challenger].scout.Depth), nil)
		return false
	}
	return !waiting && !n.restoreSkipped()
}

// restoreSkipped brings back the pruned moves of a node that would lose without them.
func (n *node) restoreSkipped() (woke bool) {
	for i := range n.brothers {
		if n.brothers[i].state == skipped && n.best.Score.IsLoss() {
			n.brothers[i].state, woke = pending, true
		}
	}
	return woke
}

// close pops the deepest node off the spine, and appends its result to settled. The root's value is not stored,
// since only some of its moves may have been searched. Nor is it clamped, since it guides the next window.
func (t *tree) close(worker string, settled []hashtable.Entry) []hashtable.Entry {
	n := t.deepest()
	t.spine = t.spine[:len(t.spine)-1]
	t.costs.recordPV(n.Node.Depth, n.nodes)
	if n == t.root {
		t.costs.record(n.pathKey, n.nodes, worker)
		return settled
	}
	value := n.best
	value.Score = n.clamp(value.Score)
	entry := hashtable.Entry{
		Key: n.Key, Score: value.Score.ToTable(len(n.Path)), Eval: game.NoScore,
		Depth: n.Expansion.Depth, Bound: game.BoundOf(value.Score, n.Alpha, n.Beta), PV: true,
	}
	if value.Private {
		entry.Key = n.PrivateKey
	}
	if n.alpha > n.Alpha {
		entry.Move = value.PV[0]
	}
	t.deliver(value, n.nodes, worker)
	return append(settled, entry)
}

func (n *node) clamp(score game.Score) game.Score { return min(max(score, n.Floor), n.Ceiling) }
