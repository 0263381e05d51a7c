package tree

// quantity is something that each node derives from its children.
type quantity[T comparable] struct {
	of      func(*node) *T
	compute func(*node) T
	// nothing claims nothing, and is what a cycle alone gives: a draw, or no search to make.
	nothing T
	// implies reports whether the first claims at least as much as the second.
	implies func(T, T) bool
}

// settle brings a quantity up to date after some nodes have changed, and returns
// the nodes at which it is now different.
//
// Passing new numbers upwards would not do: on a cycle, an outdated number would
// be confirmed by the nodes that had it from there. So settle first withdraws every
// claim that has lost its support, and then derives what still follows. Databases
// know this as "delete and rederive".
func settle[T comparable](g *graph, q quantity[T], changed []*node) (different []*node) {
	var visited, work worklist
	before := map[*node]T{}
	set := func(n *node, now T) {
		if _, ok := before[n]; !ok {
			before[n] = *q.of(n)
		}
		*q.of(n) = now
		work.add(g.parents(n)...)
	}
	work.add(changed...)
	for n := work.take(); n != nil; n = work.take() {
		visited.add(n)
		if !q.implies(q.compute(n), *q.of(n)) {
			set(n, q.nothing)
		}
	}
	work, visited = visited, worklist{}
	for n := work.take(); n != nil; n = work.take() {
		visited.add(n)
		if now := q.compute(n); now != *q.of(n) {
			set(n, now)
		}
	}
	for _, n := range visited.queue {
		if old, ok := before[n]; ok && old != *q.of(n) {
			g.touch(n)
			different = append(different, n)
		}
	}
	return different
}

// backUp updates the values and costs after the nodes' searches or edges have changed.
func (g *graph) backUp(changed ...*node) {
	for _, n := range changed {
		g.touch(n)
		if !n.value.known() && n.rest.score != noLine.score {
			n.value = draw // to its parents it is a new move, which may refute their losses
			changed = append(changed, g.parents(n)...)
		}
	}
	values := quantity[value]{func(n *node) *value { return &n.value }, g.minimax, draw, value.implies}
	for _, n := range settle(g, values, changed) {
		changed = append(append(changed, n), g.parents(n)...)
	}
	for p := range planCount {
		settle(g, quantity[int]{
			of:      func(n *node) *int { return &n.costs[p] },
			compute: func(n *node) int { return g.leastCost(n, p) },
			nothing: never,
			implies: func(cost, other int) bool { return cost <= other },
		}, changed)
	}
}

// worklist is a queue that holds each node at most once.
type worklist struct {
	queue   []*node
	waiting map[*node]bool
}

func (w *worklist) add(nodes ...*node) {
	if w.waiting == nil {
		w.waiting = map[*node]bool{}
	}
	for _, n := range nodes {
		if !w.waiting[n] {
			w.waiting[n], w.queue = true, append(w.queue, n)
		}
	}
}

// take returns nil if the queue is empty.
func (w *worklist) take() *node {
	if len(w.queue) == 0 {
		return nil
	}
	n := w.queue[0]
	w.queue = w.queue[1:]
	delete(w.waiting, n)
	return n
}
