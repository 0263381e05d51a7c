package syzygy

import (
	"sync"

	"brethren/internal/chess"
)

// Most DTZ files store whole moves, so a distance may be one ply too short. That ply decides the game
// if the stored distance ends exactly on the hundredth half-move. Only then is the true distance found,
// by its parity or by searching the moves that the files cannot tell apart.

const (
	// maxProofNodes bounds one such search, which may run in a timed game. If it runs out, the win is not
	// certain, and counts as cursed.
	maxProofNodes = 200
	// maxProofs bounds the results that are kept for later searches.
	maxProofs = 1 << 17
)

// proofs records, by position key, whether the DTZ from the files is the true one.
type proofs struct {
	sync.Mutex
	exact map[uint64]bool
}

// Outcome is a position's outcome at its own fifty-move clock. Without the DTZ
// file, a win counts as one at any clock.
func (t *Tables) Outcome(pos *chess.Position) (WDL, bool) {
	outcome, ok := t.WDL(pos)
	if !ok || pos.HalfMoves() == 0 || outcome != Win && outcome != Loss {
		return outcome, ok
	}
	dtz, ok := t.DTZ(pos)
	if !ok {
		return outcome, true
	}
	if abs(dtz) == pliesLeft(pos) && pos.HasMoves() && !t.prove(func(p *prover) bool { return p.isExact(pos, dtz) }) {
		dtz += outcome.sign()
	}
	return atClock(dtz, pos), true
}

// pliesLeft is the longest DTZ that still wins. If nobody has claimed the draw, a mate or capture counts.
func pliesLeft(pos *chess.Position) int { return max(chess.FiftyMoves-pos.HalfMoves(), 1) }

// atClock is the outcome of a true DTZ at a position's clock.
func atClock(dtz int, pos *chess.Position) WDL {
	sign := WDL(WDL(dtz).sign())
	if abs(dtz) > pliesLeft(pos) {
		return CursedWin * sign
	}
	return Win * sign
}

func abs(n int) int { return max(n, -n) }

// prover searches for the true DTZ.
type prover struct {
	tables *Tables
	nodes  int
	gaveUp bool // at maxProofNodes, or because a file could not be read
}

// prove runs a search, and reports false if it says so or gives up.
func (t *Tables) prove(search func(*prover) bool) bool {
	t.proofs.Lock()
	defer t.proofs.Unlock()
	if t.proofs.exact == nil || len(t.proofs.exact) > maxProofs {
		t.proofs.exact = map[uint64]bool{}
	}
	p := prover{tables: t}
	return search(&p) && !p.gaveUp
}

// isExact reports that dtz, which the files give for a won or lost position, is not a ply short. A winner
// needs one move that keeps to it, and a loser must have no move that lasts longer.
func (p *prover) isExact(pos *chess.Position, dtz int) bool {
	if exact, known := p.tables.proofs.exact[pos.Key()]; known {
		return exact
	}
	if winnerMovesLast(pos, dtz > 0) {
		return (dtz%2 != 0) == (dtz > 0)
	}
	if p.tables.storesPlies(pos, dtz > 0) {
		return true
	}
	p.nodes++
	p.gaveUp = p.gaveUp || p.nodes > maxProofNodes
	exact := dtz < 0
	for _, move := range pos.LegalMoves() {
		if p.gaveUp {
			break
		}
		if next := pos.Play(move); p.endsWithin(&next, dtz) == (dtz > 0) {
			exact = dtz > 0
			break
		}
	}
	exact = exact && !p.gaveUp
	p.tables.proofs.exact[pos.Key()] = exact
	return exact
}

// winnerMovesLast reports that the loser cannot reset the clock and still lose: it has a bare king, and any
// capture would draw. The true DTZ is then odd with the winner to move, and otherwise even.
func winnerMovesLast(pos *chess.Position, won bool) bool {
	winner := pos.Side()
	if !won {
		winner = winner.Other()
	}
	pieces, minors := pos.ByColor(winner).Count()-1, pos.Pieces(winner, chess.Bishop)|pos.Pieces(winner, chess.Knight)
	return !pos.ByColor(winner.Other()).Several() && (pieces == 1 || pieces == 2 && minors.Count() == 2)
}

// endsWithin reports that the move which led to next has a true DTZ of limit's sign, and no longer.
func (p *prover) endsWithin(next *chess.Position, limit int) bool {
	dtz, ok := p.tables.dtzOfMove(next, true)
	p.gaveUp = p.gaveUp || !ok
	switch {
	case dtz*limit <= 0 || abs(dtz) > abs(limit):
		return false
	case abs(dtz) < abs(limit) || abs(dtz) == 1: // the latter is a capture, a pawn move or mate
		return true
	}
	return p.isExact(next, WDL(dtz).sign()-dtz)
}

// storesPlies reports that the DTZ file does not round the distance of a won or lost position.
func (t *Tables) storesPlies(pos *chess.Position, won bool) bool {
	m := material(pos.Material())
	f := t.files[dtzFile][m]
	if !t.ready(f) {
		return false
	}
	p := placementOf(pos)
	part, held := f.layout.orientDTZ(&p, m, pos.Side() == chess.Black)
	if won == held {
		return part.flags&flagWinPlies != 0
	}
	return part.flags&flagLossPlies != 0
}
