package split

import (
	"errors"
	"slices"
	"sync/atomic"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// Work is a part of the tree for one worker. With Children, it is a scout: a null-window search of those
// younger brothers at Node. Without, it is a descent from Node: follow the eldest children down, expand
// the root and each node of at least SplitDepth (none, if that is zero), and search the first node below
// them.
type Work struct {
	Node       job.Node
	SplitDepth game.Depth  `msgpack:",omitempty"`
	Order      []game.Move `msgpack:",omitempty"` // the moves to search, if Node is the root
	Key        uint64      `msgpack:",omitempty"` // of the node whose children are scouted
	Children   []job.Child `msgpack:",omitempty"`
	Best       game.Score  `msgpack:",omitempty"` // the best score at Node, which Margins are measured from
	Margins    job.Margins
}

// Outcome is the answer to Work.
type Outcome struct {
	Spine  []job.Expansion `msgpack:",omitempty"`
	Value  job.Value       // of the node below the spine
	Scouts []Scout         `msgpack:",omitempty"` // ends at the first that beats alpha
	// Nodes are all that the work took, and Expanding those of them that the spine did.
	Nodes, Expanding uint64
}

// Scout is a null-window result for a move, from its parent's side.
type Scout struct {
	Move    game.Move
	Score   game.Score
	Depth   game.Depth // the depth of the last search, for the re-search after a fail high
	Private bool       `msgpack:",omitempty"`
	Nodes   uint64
}

// ErrStopped marks work that was cut short.
var ErrStopped = errors.New("the search was stopped")

// Performer does Work on one thread. Any number of threads may do the same Work at once: ABDADA marks
// steer them to different moves.
type Performer struct {
	Searcher job.Searcher
	Thread   *share.Thread
	rootMove atomic.Uint32
}

// RootMove is the move below which the thread last worked. Any goroutine may ask.
func (p *Performer) RootMove() game.Move { return game.Move(p.rootMove.Load()) }

// Perform does the work. helperIndex numbers the threads that share it, from zero. It fails with
// ErrStopped if the thread is stopped.
func (p *Performer) Perform(work *Work, helperIndex int) (outcome Outcome, err error) {
	before := p.Thread.Nodes
	if len(work.Children) > 0 {
		outcome.Scouts, err = p.scoutAll(work, helperIndex)
	} else {
		outcome, err = p.descend(work)
	}
	outcome.Nodes = p.Thread.Nodes - before
	if err == nil && p.Thread.Stopped() {
		err = ErrStopped
	}
	return outcome, err
}

// below is the node after move, with the window negated.
func below(node job.Node, move game.Move, depth game.Depth) job.Node {
	return job.Node{
		Path:  append(slices.Clip(node.Path), move),
		Depth: depth, Alpha: -node.Beta, Beta: -node.Alpha, Iteration: node.Iteration,
	}
}

func (w *Work) splits(node job.Node) bool { return w.SplitDepth > 0 && node.Depth >= w.SplitDepth }

func (p *Performer) descend(work *Work) (outcome Outcome, err error) {
	node, order, before := work.Node, work.Order, p.Thread.Nodes
	for len(node.Path) == 0 || work.splits(node) {
		expansion, err := p.Searcher.Expand(node, order)
		outcome.Value, outcome.Expanding = expansion.Value, p.Thread.Nodes-before
		if err != nil || p.Thread.Stopped() || len(expansion.Children) == 0 {
			return outcome, err
		}
		outcome.Spine = append(outcome.Spine, expansion)
		eldest := expansion.Children[0]
		node, order = below(node, eldest.Move, eldest.Depth), nil
	}
	outcome.Value, err = p.search(node)
	return outcome, err
}

func (p *Performer) search(node job.Node) (job.Value, error) {
	p.rootMove.Store(uint32(node.Path[0]))
	return p.Searcher.Search(node)
}

// scoutAll starts at a different child for each helper, and defers the children that other threads are
// searching.
func (p *Performer) scoutAll(work *Work, helperIndex int) ([]Scout, error) {
	count := len(work.Children)
	queue := slices.Concat(work.Children[helperIndex%count:], work.Children[:helperIndex%count])
	scouts := make([]Scout, 0, count)
	for i := 0; i < len(queue) && !p.Thread.Stopped(); i++ {
		scout, scored, err := p.scoutShared(work, queue[i], i < count && count > 1)
		switch {
		case err != nil:
			return nil, err
		case !scored:
			queue = append(queue, queue[i])
		default:
			scouts = append(scouts, scout)
			if scout.Score > work.Node.Alpha {
				return scouts, nil
			}
		}
	}
	return scouts, nil
}

// scoutShared scouts a move, unless another thread has refuted it or is on it.
func (p *Performer) scoutShared(work *Work, child job.Child, mayWait bool) (scout Scout, scored bool, err error) {
	if !p.Thread.Port.Shares(work.Node.Depth) {
		scout, err = p.scout(work, child)
		return scout, true, err
	}
	attempt := share.MoveAttempt{Key: work.Key, Move: child.Move, Depth: work.Node.Depth, Alpha: work.Node.Alpha, MayWait: mayWait}
	score, scored := p.Thread.SearchMove(attempt, func() (game.Score, bool) {
		scout, err = p.scout(work, child)
		return scout.Score, scout.Private || err != nil
	})
	scout.Move, scout.Score = child.Move, score
	return scout, scored, err
}

// scout tries a move at its reduced depth, and in full if that beats alpha.
func (p *Performer) scout(work *Work, child job.Child) (Scout, error) {
	before := p.Thread.Nodes
	node := below(work.Node, child.Move, child.Reduced)
	if len(work.Node.Path) > 0 {
		node.Reduction = child.Depth - child.Reduced
	}
	value, err := p.search(node)
	if err == nil && !p.Thread.Stopped() && -value.Score > work.Node.Alpha && child.Reduced < child.Depth {
		node.Depth, node.Reduction = work.Margins.Adjust(child.Depth, -value.Score-work.Best), 0
		if node.Depth > child.Reduced {
			value, err = p.search(node)
		}
	}
	return Scout{child.Move, -value.Score, node.Depth, value.Private, p.Thread.Nodes - before}, err
}
