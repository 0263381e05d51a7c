package swindle

import (
	"cmp"
	"math"
	"slices"

	"brethren/internal/game"
)

const (
	// A reply is plausible if its shallow score is within plausibleMargin centipawns of the best.
	plausibleMargin game.Score = 30
	// Scores are clamped to ±decisiveScore centipawns, which bounds the size of an error.
	decisiveScore game.Score = 400
	// The model opponent makes an error of errorScale centipawns e times less often than a right move.
	errorScale = 150
	// hiddenWeight is the chance of a right move that is not plausible, relative to a plausible one.
	hiddenWeight = 0.1
	// Later turns have many positions, so their searches lose lateReduction plies of depth for each ply
	// from the root, down to leastLateDepth.
	lateReduction             = 3
	leastLateDepth game.Depth = 4
)

// study answers one question. "We" are the side to move at the root, and all scores and outcomes are from
// our side.
//
// A mistake is a reply that gives us a better outcome than best play does. Until the opponent makes it,
// they choose the right reply that leaves us the lowest E1. After it, they play perfectly.
type study struct {
	question
	tree     Tree
	path     []game.Move
	allKnown bool
}

// prospect is a position's value while the opponent's mistake is still to come.
type prospect struct {
	e1     outcome
	trap   *Trap // leads to e1, if that needs a mistake
	points float64
}

type reply struct {
	move    game.Move
	shallow game.Score // the shallow score: the lower, the more tempting
	score   game.Score
	weight  float64
}

func (s *study) run() answer {
	s.play(s.Move)
	best := s.judge(game.Infinite)
	p, ways := s.theirs(best.Score, s.Turns)
	lost := s.materialLost(best.Score, p.trap)
	if outcomeOf(best.Score) == draw {
		best.PV = s.beforeHanging(best.PV)
	}
	s.undo()
	taken, _ := s.tree.Material(s.Move)
	a := answer{E0: best.Score, E1: best.Score, PV: best.PV, Known: best.Known, InTablebases: best.InTablebases, Ways: ways, Points: p.points}
	a.Hangs = max(0, lost-taken)
	if p.trap != nil {
		a.E1, a.Trap = s.refute(p.trap, p.e1), p.trap
	}
	a.AllKnown = s.allKnown
	if s.tree.Stopped() {
		return answer{Unfinished: true}
	}
	return a
}

// materialLost is the most material that the opponent can take at once without making a mistake. It is zero
// if the trap begins with such a capture, since the material is then the bait.
func (s *study) materialLost(value game.Score, trap *Trap) (lost game.Score) {
	for _, move := range s.tree.Moves() {
		_, kept := s.tree.Material(move)
		switch {
		case kept < hangingMargin:
		case trap != nil && move == append(slices.Clip(trap.Lead), trap.Reply)[1]:
			return 0
		case kept > lost && outcomeOf(s.scoreOf(move)) <= outcomeOf(value):
			lost = kept
		}
	}
	return lost
}

// beforeHanging cuts a drawn line, which starts with the opponent's move, before our first move that gives
// a piece away. Where every move draws, the search has no reason to avoid one.
func (s *study) beforeHanging(pv []game.Move) []game.Move {
	var taken game.Score
	for i, move := range pv {
		if !slices.Contains(s.tree.Moves(), move) {
			return pv[:i]
		}
		takes, kept := s.tree.Material(move)
		if i > 0 && i%2 == 0 && kept-taken >= hangingMargin {
			return pv[:i-1]
		}
		taken = takes
		s.play(move)
		defer s.undo()
	}
	return pv
}

func (s *study) play(move game.Move) {
	s.tree.Play(move)
	s.path = append(s.path, move)
}

func (s *study) undo() {
	s.tree.Undo()
	s.path = s.path[:len(s.path)-1]
}

func (s *study) judge(limit game.Score) Verdict {
	ply := game.Depth(len(s.path))
	late := max(leastLateDepth, s.Depth-2-lateReduction*(ply-2))
	v := s.tree.Judge(max(1, min(s.Depth-ply, late)), limit)
	if ply%2 == 1 {
		v.Score = -v.Score
	}
	s.allKnown = s.allKnown && v.Known
	return v
}

func (s *study) scoreOf(move game.Move) game.Score {
	s.play(move)
	defer s.undo()
	return max(-decisiveScore, min(decisiveScore, s.judge(decisiveScore).Score))
}

// theirs studies a position with the opponent to move, whose value is given.
func (s *study) theirs(value game.Score, turns int) (p prospect, ways int) {
	e0 := outcomeOf(value)
	p = prospect{e1: e0, points: e0.points()}
	if e0 == win {
		return p, 0
	}
	right, wrong := s.replies(value)
	var points, weight float64
	for _, r := range wrong {
		after := outcomeOf(r.score)
		points, weight = points+r.weight*after.points(), weight+r.weight
		if after > p.e1 {
			p.e1, p.trap = after, &Trap{Lead: slices.Clone(s.path), Reply: r.move}
		}
	}
	var least prospect
	for i, r := range right {
		later := prospect{e1: e0, points: e0.points()}
		matters := p.e1 < win && (i == 0 || least.e1 > p.e1)
		if turns > 1 && (matters || s.Model) {
			s.play(r.move)
			later = s.ours(e0, turns-1)
			s.undo()
		}
		if i == 0 || later.e1 < least.e1 {
			least = later
		}
		if !s.Model {
			later.points = e0.points()
		}
		points, weight = points+r.weight*later.points, weight+r.weight
	}
	if len(right) > 0 && least.e1 > p.e1 {
		p.e1, p.trap = least.e1, least.trap
	}
	if weight > 0 {
		p.points = points / weight
	}
	return p, len(wrong)
}

// ours studies a position with us to move, whose outcome is given.
func (s *study) ours(e0 outcome, turns int) prospect {
	best := prospect{e1: e0, points: e0.points()}
	for _, move := range s.tree.Moves() {
		if s.tree.Stopped() || best.e1 == win && !s.Model {
			break
		}
		value := s.scoreOf(move)
		if outcomeOf(value) > e0 {
			continue // the deeper search before it found no such move
		}
		s.play(move)
		p, _ := s.theirs(value, turns)
		s.undo()
		if p.e1 > best.e1 {
			best.e1, best.trap = p.e1, p.trap
		}
		best.points = max(best.points, p.points)
	}
	return best
}

// replies divides the opponent's plausible moves into right and wrong, the most tempting first. If no
// plausible move is right, it adds the most tempting right move.
func (s *study) replies(value game.Score) (right, wrong []reply) {
	all := s.byShallowScore()
	value = max(-decisiveScore, value)
	for _, r := range all {
		plausible := s.Mistakes == Any || r.shallow <= all[0].shallow+plausibleMargin
		if s.tree.Stopped() || !plausible && len(right) > 0 {
			break
		}
		r.score = s.scoreOf(r.move)
		r.weight = math.Exp(-float64(max(0, r.score-value)) / errorScale)
		switch isRight := outcomeOf(r.score) <= outcomeOf(value); {
		case isRight && plausible:
			right = append(right, r)
		case isRight:
			r.weight *= hiddenWeight
			right = append(right, r)
		case plausible:
			wrong = append(wrong, r)
		}
	}
	return right, wrong
}

func (s *study) byShallowScore() []reply {
	moves := s.tree.Moves()
	all := make([]reply, len(moves))
	for i, move := range moves {
		all[i].move = move
		if s.Mistakes == Plausible || len(s.path) == 1 { // otherwise the order has no effect on the answer
			s.tree.Play(move)
			all[i].shallow = s.tree.ShallowScore()
			s.tree.Undo()
		}
	}
	slices.SortStableFunc(all, func(a, b reply) int { return cmp.Compare(a.shallow, b.shallow) })
	return all
}

// refute fills in a trap's refutation, and returns the score that it leads to.
func (s *study) refute(trap *Trap, e1 outcome) game.Score {
	for _, move := range append(slices.Clone(trap.Lead), trap.Reply) {
		s.play(move)
	}
	v := s.judge(game.Infinite)
	for len(s.path) > 0 {
		s.undo()
	}
	trap.Refutation = v.PV
	// A second search may differ a little from the one that found the trap.
	if e1 == win {
		return max(v.Score, DrawBand+1)
	}
	return max(-DrawBand, min(DrawBand, v.Score))
}
