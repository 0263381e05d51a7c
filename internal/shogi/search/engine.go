package search

import (
	"errors"
	"fmt"
	"slices"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/variant"
)

// Engine is the job.Engine of every large shogi variant.
type Engine struct{}

// Evaluator names the evaluation. A change to it needs a new number.
func (Engine) Evaluator() string { return "shogi-1" }

// NewSearcher allocates little: a searcher makes its tables in the first SetRoot.
func (Engine) NewSearcher(thread *share.Thread) job.Searcher { return &searcher{thread: thread} }

// searcher is one thread's search.
type searcher struct {
	thread *share.Thread
	board  *board.Board
	evaluator

	rootPly    int         // the board's Ply at the root
	path       []game.Move // made on the board since the root
	contempt   game.Score
	salt       uint64 // mixes the contempt into keys; the board's key already covers the variant
	historyKey uint64 // of the game before the root

	iteration game.Depth
	// gameRepetitions counts repetitions of positions from before the root, and table hits under a private
	// key. If it grows during a node's search, the result is private: it depends on the game's history.
	gameRepetitions int

	frames  []frame                // by ply
	history [][board.Squares]int16 // of quiet moves, by piece and destination

	attackers [2][]game.Move // of each side, during an exchange
}

// frame is the state of the node at one ply.
type frame struct {
	evalState
	picker
	pv       []game.Move
	killers  [2]game.Move
	tried    []game.Move // quiet moves that gave no cutoff
	deferred []job.Child // moves that other threads are searching (ABDADA)
}

func (s *searcher) SetRoot(setup *game.Setup) error {
	b, err := board.Open(setup)
	if err != nil {
		return err
	}
	if v := b.Variant(); s.board == nil || s.board.Variant().Salt != v.Salt {
		s.evaluator = newEvaluator(v)
		s.history = make([][board.Squares]int16, len(s.pieces))
		s.frames = make([]frame, game.MaxPly+1)
	}
	s.board, s.rootPly, s.path = b, b.Ply(), s.path[:0]
	s.contempt, s.salt = setup.Contempt, uint64(setup.Contempt)*0x9e3779b97f4a7c15
	s.historyKey = b.HistoryKey()
	s.frames[0].evalState = s.count(b)
	return nil
}

func (s *searcher) Forget() {
	clear(s.history)
	for i := range s.frames {
		s.frames[i].killers = [2]game.Move{}
	}
}

func (s *searcher) Search(node job.Node) (job.Value, error) {
	if err := s.enter(node); err != nil {
		return job.Value{}, err
	}
	return s.value(node, s.search(node.Alpha, node.Beta, node.Depth, len(node.Path))), nil
}

func (s *searcher) Expand(at job.Node, order []game.Move) (job.Expansion, error) {
	if err := s.enter(at); err != nil {
		return job.Expansion{}, err
	}
	n := node{alpha: at.Alpha, beta: at.Beta, depth: at.Depth, ply: len(at.Path), pv: true}
	x := job.Expansion{Key: s.key(), PrivateKey: s.privateKey(), Floor: -game.Infinite, Ceiling: game.Infinite}
	var err error
	if n.ply == 0 && len(order) > 0 {
		x.Children, err = s.rootChildren(&n, order)
	} else if score, settled := s.prepare(&n); settled {
		x.Value = s.value(at, score)
	} else {
		x.Children = s.children(&n)
		if len(x.Children) == 0 {
			x.Value = s.value(at, s.withoutMoves(&n))
		}
	}
	x.Depth, x.Value.Private = n.depth, s.gameRepetitions > 0
	return x, err
}

// children lists the moves that the move loop of a prepared node would search, with their depths.
func (s *searcher) children(n *node) []job.Child {
	var children []job.Child
	p := s.startPicking(n)
	for m := s.pick(p, n); m != game.NoMove; m = s.pick(p, n) {
		children = append(children, s.plan(n, m, len(children)))
	}
	return children
}

func (s *searcher) rootChildren(n *node, order []game.Move) ([]job.Child, error) {
	legal := s.board.Moves(nil)
	slices.Sort(legal)
	n.inCheck, n.eval = s.inCheck(), evaluate(&s.frames[0].evalState, s.board)
	children := make([]job.Child, len(order))
	for i, m := range order {
		if _, ok := slices.BinarySearch(legal, m); !ok {
			return nil, illegal(m)
		}
		children[i] = s.plan(n, m, i)
		children[i].Optional = false
	}
	return children, nil
}

// enter moves the board to a node, unmaking only back to where its path leaves the previous one, and
// counts the node.
func (s *searcher) enter(node job.Node) error {
	if s.board == nil {
		return errors.New("the search has no root")
	}
	if len(node.Path) > game.MaxPly {
		return fmt.Errorf("a path of %d moves is too long", len(node.Path))
	}
	for len(s.path) > len(node.Path) || !slices.Equal(s.path, node.Path[:len(s.path)]) {
		s.board.Unmake()
		s.path = s.path[:len(s.path)-1]
	}
	for _, m := range node.Path[len(s.path):] {
		if !s.board.Legal(m) {
			return illegal(m)
		}
		s.make(m, len(s.path), false)
		s.path = append(s.path, m)
	}
	s.iteration, s.gameRepetitions = node.Iteration, 0
	if len(node.Path) > 0 {
		s.thread.Visit()
	}
	return nil
}

func illegal(m game.Move) error {
	return fmt.Errorf("the move from %v to %v is not legal", board.From(m), board.To(m))
}

func (s *searcher) value(node job.Node, score game.Score) job.Value {
	value := job.Value{Score: score, Private: s.gameRepetitions > 0}
	if node.Beta-node.Alpha > 1 {
		value.PV = slices.Clone(s.frames[len(node.Path)].pv)
	}
	return value
}

// make plays a move, or the null move, at a ply. If the new position will be probed in the hash table,
// its entry is prefetched while the attack map is updated.
func (s *searcher) make(m game.Move, ply int, probed bool) {
	t := &s.frames[ply+1].evalState
	*t = s.frames[ply].evalState
	royal := m != game.NoMove && s.update(t, s.board, m)
	s.board.BeginMove(m)
	if probed {
		s.thread.Port.Prefetch(s.key())
	}
	s.board.FinishMove()
	if royal {
		s.updateKings(t, s.board)
	}
}

func (s *searcher) key() uint64 { return s.board.Key() ^ s.salt }

// privateKey is the key for a score that depends on the game before the root. Only a search with the same
// history finds it.
func (s *searcher) privateKey() uint64 { return s.key() ^ s.historyKey }

func (s *searcher) drawScore() game.Score {
	if s.board.ToMove() == variant.White {
		return -s.contempt
	}
	return s.contempt
}
