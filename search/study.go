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
	// shallowDepth is how many plies the opponent is assumed to look beyond their own move, before
	// quiescence.
	shallowDepth = 1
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
	_, tree.inTablebases = s.engine.endgames.tables.WDL(&root.pos)
	poll, spent := s.thread.Poll, false
	s.usePlainDraws(true)
	s.thread.Poll = func() {
		if poll != nil {
			poll()
		}
		if s.thread.Nodes >= tree.lastNode && !s.thread.Stopped() {
			spent = true
			s.thread.Stop()
		}
	}
	defer func() {
		s.usePlainDraws(false)
		s.thread.Poll = poll
		if spent {
			s.thread.Resume() // the job was not cancelled, so its answer, marked unfinished, is still sent
		}
	}()
	return swindle.Answer(tree, question)
}

// studyTree is the searcher's stack as a swindle.Tree.
type studyTree struct {
	s            *searcher
	f            *frame
	lastNode     uint64
	inTablebases bool // the tablebases hold the root
}

func (t *studyTree) Limit(nodes uint64) { t.lastNode = t.s.thread.Nodes + nodes }
func (t *studyTree) Stopped() bool      { return t.s.thread.Stopped() }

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
	t.s.fillPathFrame(t.f)
	t.s.play(t.f, chess.Move(move))
	t.f = t.f.next
}

func (t *studyTree) Undo() {
	t.s.undo()
	t.f = t.f.prev
}

func (t *studyTree) Material(move game.Move) (taken, kept game.Score) {
	pos, m, pawn := &t.f.pos, chess.Move(move), chess.Pawn.Value()
	most := pos.Captured(m).Value()
	if m.IsPromotion() {
		most += m.Promotion().Value() - pawn
	}
	taken = game.Score(most)
	for most > 0 && !pos.ExchangeAtLeast(m, most) {
		most -= pawn
	}
	return taken, game.Score(most)
}

func (t *studyTree) Judge(depth game.Depth, limit game.Score) swindle.Verdict {
	s, f := t.s, t.f
	if t.isDrawnByRule(f) || !f.pos.HasMoves() {
		return swindle.Verdict{Score: t.ended(f), Known: true}
	}
	if outcome, ok := s.engine.endgames.tables.Outcome(&f.pos); ok {
		s.thread.TablebaseHits++
		verdict := swindle.Verdict{Known: true, InTablebases: t.inTablebases}
		verdict.Score, _ = s.tableScore(&f.pos, outcome, f.ply)
		if limit == game.Infinite && f.pos.Side() == s.root.pos.Side() {
			t.refute(&verdict, s.engine.endgames.tables)
		}
		return verdict
	}
	s.extensionPlies = extensionReach * (f.ply + int(depth))
	value := s.value(f, s.search(f, depth, -limit, limit, pvNode), pvNode)
	drawn := s.engine.endgames.recognizers && recognize.Probe(&f.pos).Bound == game.Exact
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

// holdDraw finds a move that keeps a recognised draw. The search returns no PV for one.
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
			if next := g.Position.Play(move); len(verdict.PV) == 0 && next.Mated() {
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

func (t *studyTree) ShallowScore() game.Score {
	return t.shallowSearch(t.f, shallowDepth, -game.Infinite, game.Infinite)
}

// shallowSearch is a plain alpha-beta search. It uses no transposition table, recognizers or tablebases,
// because they know more than the opponent is assumed to.
func (t *studyTree) shallowSearch(f *frame, depth int, alpha, beta game.Score) game.Score {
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
		best = max(best, -t.shallowSearch(f.next, depth-1, -beta, -max(alpha, best)))
		t.s.undo()
	}
	return best
}
