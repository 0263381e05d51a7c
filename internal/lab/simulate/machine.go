package simulate

import (
	"sync/atomic"
	"time"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// machine is a worker's engine, whose threads take virtual time.
type machine struct {
	job.Engine
	// debt is the processor time of messages that no thread has paid for yet.
	debt atomic.Int64
}

func (m *machine) NewSearcher(thread *share.Thread) job.Searcher {
	s := &pacedSearcher{Searcher: m.Engine.NewSearcher(thread), machine: m, thread: thread}
	poll := thread.Poll
	thread.Poll = func() {
		s.pay()
		poll()
	}
	return s
}

type pacedSearcher struct {
	job.Searcher
	machine *machine
	thread  *share.Thread
	paid    uint64    // the thread's node count at the last payment
	paidAt  time.Time // and its time
}

func (s *pacedSearcher) Search(node job.Node) (job.Value, error) {
	s.begin()
	defer s.pay()
	return s.Searcher.Search(node)
}

func (s *pacedSearcher) Expand(node job.Node, order []game.Move) (job.Expansion, error) {
	s.begin()
	defer s.pay()
	return s.Searcher.Expand(node, order)
}

// begin forgives the debt that the thread's core could have paid while it was idle.
func (s *pacedSearcher) begin() {
	s.paid = s.thread.Nodes
	debt := s.machine.debt.Swap(0)
	s.machine.debt.Add(max(debt-int64(time.Since(s.paidAt)), 0))
}

func (s *pacedSearcher) pay() {
	time.Sleep(time.Duration(s.thread.Nodes-s.paid)*NodeTime + time.Duration(s.machine.debt.Swap(0)))
	s.paid, s.paidAt = s.thread.Nodes, time.Now()
}
