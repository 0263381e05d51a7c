package search

import "brethren/internal/game"

// rankedMove has a rank in its high half, so that such moves compare by it.
type rankedMove int64

func ranked(m game.Move, rank int32) rankedMove { return rankedMove(rank)<<32 | rankedMove(m) }

func (r rankedMove) rank() int32 { return int32(r >> 32) }

// queue is a heap with the best move on top. A node has hundreds of moves and
// mostly wants a few, so sorting them all would be wasted.
type queue []rankedMove

// order makes a heap of the moves.
func (q queue) order() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i, q[i])
	}
}

func (q *queue) pop() game.Move {
	heap := *q
	best, last := heap[0], len(heap)-1
	*q = heap[:last]
	if last > 0 {
		q.sink(0, heap[last])
	}
	return game.Move(best)
}

// sink puts a move at i, or as far below as it belongs.
func (q queue) sink(i int, move rankedMove) {
	for child := 2*i + 1; child < len(q); child = 2*i + 1 {
		if child+1 < len(q) {
			child += int(uint64(q[child]-q[child+1]) >> 63) // the better one, without a branch
		}
		if move >= q[child] {
			break
		}
		q[i], i = q[child], child
	}
	q[i] = move
}
