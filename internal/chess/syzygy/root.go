package syzygy

import (
	"cmp"
	"slices"

	"brethren/internal/chess"
)

// Verdict is the tablebases' choice of a game's next move.
type Verdict struct {
	// Moves are those that keep the outcome: the quickest wins and the slowest
	// losses first, else in the order given.
	Moves   []chess.Move
	Outcome WDL
	// Plies is the first move's DTZ, without its sign. It is zero for a draw, and
	// where a DTZ file is missing: then the moves may not make progress.
	Plies int
}

type ranked struct {
	move    chess.Move
	outcome WDL
	dtz     int
}

// Best picks the best of some legal moves. It allows for repetitions and, unless ignoreFifty is set, for
// the fifty-move rule. Playing any of its moves, every time, wins a won position.
func (t *Tables) Best(g *chess.Game, moves []chess.Move, ignoreFifty bool) (Verdict, bool) {
	if !t.Covers(&g.Position) || len(moves) == 0 {
		return Verdict{}, false
	}
	t.warnIfAbsent(wdlFile, material(g.Position.Material()))
	all, ok := t.rank(g, moves, true, ignoreFifty)
	if !ok {
		all, ok = t.rank(g, moves, false, ignoreFifty)
		if !ok {
			return Verdict{}, false
		}
	}
	slices.SortStableFunc(all, compareRanked)
	if !ignoreFifty && abs(all[0].dtz) == pliesLeft(&g.Position) {
		t.resolveRounding(&g.Position, all)
	}
	best := all[0]
	slowest, room := best.dtz, chess.FiftyMoves-1-g.Position.HalfMoves() // a ply is spared for rounding
	switch {
	case best.outcome > Draw && !hasRepeated(g):
		slowest = max(slowest, room) // the winner may choose a slower win, until a position repeats
	case best.outcome <= Draw && -2*best.dtz <= room:
		slowest = 0 // the loser must play the slowest loss only if the clock might save it
	}
	verdict := Verdict{Outcome: best.outcome, Plies: best.dtz * best.outcome.sign()}
	for _, r := range all {
		if r.outcome == best.outcome && r.dtz <= slowest {
			verdict.Moves = append(verdict.Moves, r.move)
		}
	}
	return verdict, true
}

func compareRanked(a, b ranked) int {
	return cmp.Or(cmp.Compare(b.outcome, a.outcome), cmp.Compare(a.dtz, b.dtz))
}

// resolveRounding finds the true outcomes of the best moves, whose DTZ from the files ends on the last
// half-move that the clock allows. It sorts the moves again.
func (t *Tables) resolveRounding(pos *chess.Position, all []ranked) {
	dtz := all[0].dtz
	for i := range all {
		r, next := &all[i], pos.Play(all[i].move)
		if r.dtz == dtz && !t.prove(func(p *prover) bool { return p.endsWithin(&next, dtz) }) {
			r.dtz += r.outcome.sign()
			r.outcome = atClock(r.dtz, pos)
		}
	}
	slices.SortStableFunc(all, compareRanked)
}

func (t *Tables) rank(g *chess.Game, moves []chess.Move, useDTZ, ignoreFifty bool) ([]ranked, bool) {
	all := make([]ranked, len(moves))
	for i, move := range moves {
		r, ok := ranked{move: move}, false
		next := g.Position.Play(move)
		if useDTZ {
			r.dtz, ok = t.dtzOfMove(&next, true)
			r.outcome = atClock(r.dtz, &g.Position)
		} else {
			r.outcome, ok = t.WDL(&next)
			r.outcome = -r.outcome
		}
		if !ok {
			return nil, false
		}
		if ignoreFifty {
			r.outcome = Win * WDL(r.outcome.sign())
		}
		if isThird(g, &next) || r.outcome > Draw && allowsThird(g, &next) {
			r.outcome, r.dtz = Draw, 0
		}
		all[i] = r
	}
	return all, true
}

// isThird reports that a position has stood twice already in the game.
func isThird(g *chess.Game, pos *chess.Position) bool {
	first := slices.Index(g.Earlier, pos.Key())
	return first >= 0 && slices.Contains(g.Earlier[first+1:], pos.Key())
}

// allowsThird reports that the side to move can draw by repetition at once.
func allowsThird(g *chess.Game, pos *chess.Position) bool {
	return slices.ContainsFunc(pos.LegalMoves(), func(move chess.Move) bool {
		next := pos.Play(move)
		return isThird(g, &next)
	})
}

func hasRepeated(g *chess.Game) bool {
	keys := append(slices.Clone(g.Earlier), g.Position.Key())
	slices.Sort(keys)
	return len(slices.Compact(keys)) <= len(g.Earlier)
}
