package search

import (
	"math"

	"brethren/internal/chess"
	"brethren/internal/chess/recognize"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/game/swindle"
)

const (
	// glanceDepth is how far the opponent is taken to look past their own move,
	// before captures. Plies.
	glanceDepth = 1
	// refutationPlies is the length of a refutation that is read from tablebases.
	refutationPlies = 3
)

// Study answers a question of the swindle package about the root.
func (s *searcher) Study(question []byte) ([]byte, error) {
	root, err := s.enter(job.Node{Alpha: -game.Infinite, Beta: game.Infinite})
	if err != nil {
		return nil, err
	}
	tree := &studyTree{s: s, f: root, lastNode: math.MaxUint64}
	_, tree.tabled = s.engine.knowledge.tables.WDL(&root.pos)
	salt, poll, spent := s.salt, s.host.Poll, false
	s.usePlainDraws(true)
	s.host.Poll = func() {
		if poll != nil {
			poll()
		}
		if s.host.Nodes >= tree.lastNode && !s.host.Stopped() {
			spent = true
			s.host.Stop()
		}
	}
	defer func() {
		s.usePlainDraws(false)
		s.salt, s.host.Poll = salt, poll
		if spent {
			s.host.Resume() // the job was not called off: its answer says that it is unfinished
		}
	}()
	return swindle.Answer(tree, question)
}

// studyTree is the searcher's stack as a swindle.Tree.
type studyTree struct {
	s        *searcher
	f        *frame
	lastNode uint64
	tabled   bool // the tablebases hold the root
}

func (t *studyTree) Limit(nodes uint64) { t.lastNode = t.s.host.Nodes + nodes }
func (t *studyTree) Stopped() bool      { return t.s.host.Stopped() }

func (t *studyTree) isDrawnByRule(f *frame) bool {
	return f != t.s.root && (f.pos.InsufficientMaterial() || t.s.isDraw(f))
}

func (t *studyTree) Moves() (moves []game.Move) {
	if t.isDrawnByRule(t.f) {
		return nil
	}
	return t.f.pos.Public().Moves()
}

func (t *studyTree) Play(move game.Move) {
	t.s.passThrough(t.f)
	t.s.play(t.f, chess.Move(move))
	t.f = t.f.next
}

func (t *studyTree) Undo() {
	t.s.undo()
	t.f = t.f.prev
}

func (t *studyTree) Judge(depth game.Depth, limit game.Score) swindle.Verdict {
	s, f := t.s, t.f
	if t.isDrawnByRule(f) || !f.pos.HasMoves() {
		return swindle.Verdict{Score: t.ended(f), Known: true}
	}
	if outcome, ok := s.engine.knowledge.tables.Outcome(&f.pos); ok {
		s.host.TablebaseHits++
		verdict := swindle.Verdict{Known: true, Tabled: t.tabled}
		verdict.Score, _ = s.tableScore(&f.pos, outcome, f.ply)
		if limit == game.Infinite && f.pos.Side() == s.root.pos.Side() {
			t.refute(&verdict, s.engine.knowledge.tables)
		}
		return verdict
	}
	s.extensionPlies = extensionReach * (f.ply + int(depth))
	value := s.value(f, s.search(f, depth, -limit, limit, pvNode), pvNode)
	drawn := s.engine.knowledge.recognizers && recognize.Probe(&f.pos).Bound == game.Exact
	if drawn && limit == game.Infinite {
		value.PV = t.holdDraw()
	}
	return swindle.Verdict{Score: value.Score, PV: value.PV, Known: drawn || value.Score.IsMate()}
}

func (t *studyTree) ended(f *frame) game.Score {
	if f.pos.HasMoves() {
		return game.Draw
	}
	return t.s.gameOver(f)
}

// holdDraw finds a move that keeps a recognised draw, which the search gives no line for.
func (t *studyTree) holdDraw() []game.Move {
	for _, move := range t.f.pos.LegalMoves() {
		if next := t.f.pos.Play(move); recognize.Probe(&next).Bound == game.Exact {
			return []game.Move{game.Move(move)}
		}
	}
	return nil
}

// refute reads the first moves of best play from the tablebases.
func (t *studyTree) refute(verdict *swindle.Verdict, tables *syzygy.Tables) {
	g := chess.Game{Position: t.f.pos}
	for len(verdict.PV) < refutationPlies && g.Ending() == chess.Ongoing {
		moves := g.Position.LegalMoves()
		for _, move := range moves {
			if next := g.Position.Play(move); len(verdict.PV) == 0 && next.InCheck() && !next.HasMoves() {
				verdict.Score, verdict.PV = game.MateIn(t.f.ply+1), []game.Move{game.Move(move)}
				return
			}
		}
		best, ok := tables.Best(&g, moves, t.s.setup.IgnoreFiftyMoves)
		if !ok {
			return
		}
		verdict.PV = append(verdict.PV, game.Move(best.Moves[0]))
		g.Play(best.Moves[0])
	}
}

func (t *studyTree) Glance() game.Score {
	return t.glance(t.f, glanceDepth, -game.Infinite, game.Infinite)
}

// glance is a plain alpha-beta. It keeps clear of the table, the recognizers and
// the tablebases, which know what the opponent is not supposed to.
func (t *studyTree) glance(f *frame, depth int, alpha, beta game.Score) game.Score {
	var list chess.MoveList
	f.pos.Generate(&list)
	if list.Len == 0 || t.isDrawnByRule(f) || f.ply >= game.MaxPly {
		return t.ended(f)
	}
	best, quiescent := -game.Infinite, depth <= 0 && (!f.pos.InCheck() || depth < -1)
	if quiescent {
		best = t.s.evaluator.Evaluate(&f.pos)
	}
	for _, move := range list.Slice() {
		if best >= beta || t.Stopped() || quiescent && !move.IsNoisy() {
			break
		}
		if quiescent && !f.pos.ExchangeAtLeast(move, 1) {
			continue
		}
		t.s.play(f, move)
		best = max(best, -t.glance(f.next, depth-1, -beta, -max(alpha, best)))
		t.s.undo()
	}
	return best
}
