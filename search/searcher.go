package search

import (
	"errors"
	"fmt"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// searcher is one thread's state. All of it is allocated once.
type searcher struct {
	engine    *Engine
	thread    *share.Thread
	port      *share.Port
	evaluator *nnue.Evaluator

	setup    game.Setup
	game     *chess.Game // the root as it was given; nil before SetRoot
	root     *frame
	rootEval game.Score // before correction
	salt     uint64     // mixed into every table key
	draws    draws
	ending   rootEnding

	extensionPlies int // no move is extended beyond this ply
	nullFrom       int // during a verification search, no null move is tried before this ply

	frames  [framesBefore + game.MaxPly + 3]frame
	history history
}

// SetRoot sets the position that paths start from. It is cheap if nothing has changed.
func (s *searcher) SetRoot(setup *game.Setup) error {
	if s.game != nil && sameSetup(&s.setup, setup) {
		return nil
	}
	replayed, err := chess.Replay(setup)
	if err != nil {
		s.game = nil
		return fmt.Errorf("setting the root: %w", err)
	}
	s.game, s.setup = replayed, *setup
	s.setup.Moves = slices.Clone(setup.Moves)
	s.root.pos = replayed.Position
	s.setGameHistory()
	s.setRootEnding()
	s.usePlainDraws(false)
	s.evaluator.Reset()
	s.rootEval = s.evaluator.Evaluate(&s.root.pos)
	return nil
}

func sameSetup(a, b *game.Setup) bool {
	return a.FEN == b.FEN && a.Chess960 == b.Chess960 && a.Contempt == b.Contempt &&
		a.IgnoreFiftyMoves == b.IgnoreFiftyMoves && a.TablebaseDepth == b.TablebaseDepth &&
		slices.Equal(a.Moves, b.Moves)
}

// Forget clears the histories and killers.
func (s *searcher) Forget() {
	s.history = history{}
	for i := range s.frames {
		s.frames[i].killer, s.frames[i].cutoffs = chess.NoMove, 0
	}
}

// Search returns a node's fail-soft value.
func (s *searcher) Search(at job.Node) (job.Value, error) {
	f, err := s.enter(at)
	if err != nil {
		return job.Value{}, err
	}
	defer s.leave(f)
	if value, known := s.recall(f, at); known {
		return value, nil
	}
	kind := pvNode
	if at.Beta == at.Alpha+1 {
		kind = cutNode
	}
	f.prev.reduction = at.Reduction
	if f.ply > 1 {
		f.prev.number = 2    // as in a move loop, so that the move gets its history bonus
		f.prev.findThreats() // the history is indexed by threats
	}
	score := s.search(f, at.Depth, at.Alpha, at.Beta, kind)
	return s.value(f, score, kind), nil
}

func (s *searcher) value(f *frame, score game.Score, kind nodeKind) job.Value {
	value := job.Value{Score: score, Private: f.prev.dependsOnClock}
	if kind == pvNode && f.pvLength > 0 {
		value.PV = make([]game.Move, f.pvLength)
		for i := range value.PV {
			value.PV[i] = game.Move(f.pv[i])
		}
	}
	return value
}

// enter plays the path to a node, and fills in each frame as a search from the root would have. The caller
// must pass the frame that it returns to leave.
func (s *searcher) enter(at job.Node) (*frame, error) {
	switch {
	case s.game == nil:
		return nil, errors.New("no root has been set")
	case len(at.Path) > game.MaxPly:
		return nil, fmt.Errorf("a path of %d moves is too long", len(at.Path))
	case at.Alpha >= at.Beta:
		return nil, fmt.Errorf("the window from %d to %d is empty", at.Alpha, at.Beta)
	}
	s.extensionPlies, s.nullFrom, s.root.dependsOnClock = extensionReach*int(at.Iteration), 0, false
	f := s.root
	for _, move := range at.Path {
		m := f.pos.Check(move)
		if m == chess.NoMove {
			s.leave(f)
			return nil, fmt.Errorf("the path's move %v is illegal in %s", chess.Move(move), f.pos.FEN())
		}
		s.fillPathFrame(f)
		s.advance(f, m)
		f = f.next
	}
	if f != s.root {
		s.thread.Visit()
	}
	return f, nil
}

// fillPathFrame fills in a frame between the root and the node to search.
func (s *searcher) fillPathFrame(f *frame) {
	f.eval, f.wasPV, f.number, f.reduction, f.doubleExtensions = game.NoScore, true, 0, 0, 0
	f.correction = s.history.correction(f)
	switch {
	case f.pos.InCheck():
	case f == s.root:
		f.eval = s.correct(f, s.rootEval)
	default:
		f.eval = s.correct(f, s.evaluator.Evaluate(&f.pos))
	}
}

// leave takes back the path to a frame.
func (s *searcher) leave(f *frame) {
	for range f.ply {
		s.undo()
	}
}
