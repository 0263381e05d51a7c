// Package toy is a game of random trees for the cluster's tests: its exact
// values are known from plain minimax. Only tests import it.
package toy

import (
	"cmp"
	"errors"
	"hash/fnv"
	"slices"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// Tree is a node, named by a hash from which all below it follows.
type Tree uint64

// Root is the tree of a set-up: any FEN names one.
func Root(setup *game.Setup) Tree {
	hash := fnv.New64a()
	hash.Write([]byte(setup.FEN))
	root := Tree(hash.Sum64())
	for len(root.Moves()) == 0 {
		root = root.Play(1)
	}
	return root
}

// Play is the node after a move.
func (t Tree) Play(move game.Move) Tree {
	x := uint64(t) + uint64(move)*0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return Tree(x ^ x>>32)
}

var moves = []game.Move{1, 2, 3, 4, 5, 6, 7}

// Moves lists a node's moves. One node in forty has none, and is mated.
func (t Tree) Moves() []game.Move {
	if t%40 == 0 {
		return nil
	}
	return moves[:1+t>>8%Tree(len(moves))]
}

// leaf gives the value of a node at which the search ends.
func (t Tree) leaf(depth game.Depth, ply int) (game.Score, bool) {
	if len(t.Moves()) == 0 {
		return game.MatedIn(ply), true
	}
	return game.Score(t>>16%201) - 100, depth <= 0
}

// Minimax is a node's value by the plainest means.
func (t Tree) Minimax(depth game.Depth, ply int) game.Score {
	best, ends := t.leaf(depth, ply)
	if ends {
		return best
	}
	best = -game.Infinite
	for _, move := range t.Moves() {
		best = max(best, -t.Play(move).Minimax(depth-1, ply+1))
	}
	return best
}

// Engine is a job.Engine, named by its evaluator.
type Engine string

// Evaluator implements job.Engine.
func (e Engine) Evaluator() string { return string(e) }

// NewSearcher implements job.Engine.
func (Engine) NewSearcher(thread *share.Thread) job.Searcher { return &searcher{thread: thread} }

// searcher is an exact alpha-beta: it takes table entries only of its own depth.
type searcher struct {
	thread *share.Thread
	root   Tree
}

// ErrBroken is the error of the set-up whose FEN is "broken".
var ErrBroken = errors.New("the toy is broken")

func (s *searcher) SetRoot(setup *game.Setup) error {
	if setup.FEN == "broken" {
		return ErrBroken
	}
	s.root = Root(setup)
	return nil
}

func (s *searcher) Forget() {}

// Study answers a question with its reverse.
func (s *searcher) Study(question []byte) ([]byte, error) {
	answer := slices.Clone(question)
	slices.Reverse(answer)
	s.thread.Visit()
	return answer, nil
}

func (s *searcher) at(path []game.Move) Tree {
	t := s.root
	for _, move := range path {
		t = t.Play(move)
	}
	return t
}

func (s *searcher) Expand(node job.Node, order []game.Move) (job.Expansion, error) {
	t := s.at(node.Path)
	expansion := job.Expansion{Key: key(t, node.Depth), Depth: node.Depth, Floor: -game.Infinite, Ceiling: game.Infinite}
	if score, ends := t.leaf(node.Depth, len(node.Path)); ends {
		expansion.Value.Score = score
		return expansion, nil
	}
	if order == nil {
		order = slices.SortedFunc(slices.Values(t.Moves()), func(a, b game.Move) int { return cmp.Compare(t.Play(a), t.Play(b)) })
	}
	for _, move := range order {
		expansion.Children = append(expansion.Children, job.Child{Move: move, Depth: node.Depth - 1, Reduced: node.Depth - 1})
	}
	return expansion, nil
}

func key(t Tree, depth game.Depth) uint64 { return uint64(t.Play(100 + game.Move(depth))) }

func (s *searcher) Search(node job.Node) (job.Value, error) {
	return s.search(s.at(node.Path), node.Depth, len(node.Path), node.Alpha, node.Beta), nil
}

func (s *searcher) search(t Tree, depth game.Depth, ply int, alpha, beta game.Score) job.Value {
	s.thread.Visit()
	if score, ends := t.leaf(depth, ply); ends {
		return job.Value{Score: score}
	}
	var entry hashtable.Entry
	port, nullWindow := s.thread.Port, beta == alpha+1
	if port.Probe(key(t, depth), depth, &entry) && nullWindow && entry.Bound.Cuts(entry.Score.FromTable(ply), alpha, beta) {
		return job.Value{Score: entry.Score.FromTable(ply)}
	}
	watched := nullWindow && port.Shares(depth)
	if watched {
		s.thread.Watch(key(t, depth), depth, beta)
	}
	best := s.loop(t, depth, ply, alpha, beta)
	if watched {
		if score, overtaken := s.thread.Unwatch(); overtaken {
			return job.Value{Score: score}
		}
	}
	if !s.thread.Stopped() {
		port.Store(&hashtable.Entry{
			Key: key(t, depth), Score: best.Score.ToTable(ply), Eval: game.NoScore, Depth: depth, Bound: game.BoundOf(best.Score, alpha, beta),
		})
	}
	return best
}

func (s *searcher) loop(t Tree, depth game.Depth, ply int, alpha, beta game.Score) job.Value {
	s.thread.Interior++
	port, best := s.thread.Port, job.Value{Score: -game.Infinite}
	queue := slices.Clip(t.Moves())
	for i := 0; i < len(queue) && best.Score < beta && !s.thread.Stopped(); i++ {
		move, floor := queue[i], max(alpha, best.Score)
		var value job.Value
		search := func() (game.Score, bool) {
			value = s.search(t.Play(move), depth-1, ply+1, -beta, -floor)
			return -value.Score, false
		}
		if port.Shares(depth) {
			score, scored := s.thread.SearchMove(share.MoveAttempt{
				Key: key(t, depth), Move: move, Depth: depth, Alpha: floor, MayWait: i > 0 && i < len(t.Moves()),
			}, search)
			value.Score = -score
			if !scored {
				queue = append(queue, move)
				continue
			}
		} else {
			search()
		}
		if -value.Score > best.Score {
			best.Score = -value.Score
			if beta > alpha+1 {
				best.PV = append([]game.Move{move}, value.PV...)
			}
		}
	}
	return best
}
