package tree

import (
	"container/heap"
	"iter"
)

// leaves yields the nodes at or below a node that have a search to make, cheapest
// first. It is an A* search whose estimate, the stored least cost, is exact, so it
// visits only the paths to the leaves that it yields.
func (g *graph) leaves(from *node, p plan) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		var queue frontier
		offer := func(s step, ahead int) {
			if ahead != never {
				s.total = s.spent + ahead
				heap.Push(&queue, s)
			}
		}
		offer(step{id: from.id}, from.costs[p])
		for visited := map[int64]bool{}; len(queue) > 0; {
			s := heap.Pop(&queue).(step)
			n := g.node(s.id)
			if s.leaf && !yield(n) {
				return
			}
			if visited[s.id] {
				continue
			}
			visited[s.id] = true
			offer(step{id: s.id, spent: s.spent, leaf: true}, g.searchCost(n, p))
			for _, e := range g.edges(n) {
				if cost := n.edgeCost(e, p); cost != never {
					offer(step{id: e.child.id, spent: s.spent + cost}, e.child.costs[p])
				}
			}
		}
	}
}

// step is a node that a best-first walk has reached.
type step struct {
	id, parent   int64
	spent, total int  // the cost of the line so far, and with what lies ahead
	leaf         bool // it stands for the node's own search, not for its subtree
}

// frontier is a heap of steps, cheapest first. Among equals, it finishes the line
// that it has begun.
type frontier []step

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(s any)   { *f = append(*f, s.(step)) }

func (f frontier) Less(i, j int) bool {
	a, b := &f[i], &f[j]
	switch {
	case a.total != b.total:
		return a.total < b.total
	case a.leaf != b.leaf:
		return a.leaf
	}
	return a.spent > b.spent
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
