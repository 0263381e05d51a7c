package syzygy

import (
	"fmt"

	"brethren/internal/chess"
)

// WDL is an outcome for the side to move.
type WDL int

// A cursed win and a blessed loss are draws only by the fifty-move rule.
const (
	Loss WDL = iota - 2
	BlessedLoss
	Draw
	CursedWin
	Win
)

func (w WDL) sign() int { return max(-1, min(1, int(w))) }

// beforeZeroing is the DTZ of a position whose best move resets the clock.
func (w WDL) beforeZeroing() int {
	if w == CursedWin || w == BlessedLoss {
		return w.sign() * (chess.FiftyMoves + 1)
	}
	return w.sign()
}

// Covers reports whether a position has few enough pieces for the tables, and no castling rights, which
// the tables do not store.
func (t *Tables) Covers(pos *chess.Position) bool {
	return pos.Occupied().Count() <= t.MaxPieces() && pos.CastlingRooks() == 0
}

// WDL is a position's outcome if its fifty-move clock is zero.
func (t *Tables) WDL(pos *chess.Position) (WDL, bool) {
	if !t.Covers(pos) {
		return Draw, false
	}
	outcome, _, ok := t.resolve(pos, false)
	return outcome, ok
}

// resolve returns the true WDL, by trying the captures before it reads the file. The files ignore en
// passant, and where a capture is a best move they may store any value up to the true one, whichever
// compresses best. DTZ files do the same with pawn moves, so pawnMoves tries those too. zeroing reports
// that one of the moves tried is best.
func (t *Tables) resolve(pos *chess.Position, pawnMoves bool) (outcome WDL, zeroing, ok bool) {
	m := material(pos.Material())
	if m == bareKings {
		return Draw, false, true
	}
	f := t.files[wdlFile][m]
	if !t.ready(f) {
		return Draw, false, false
	}
	best, tried, ok := t.bestZeroing(pos, pawnMoves)
	if !ok || best == Win || tried > 0 && tried == pos.CountMoves() {
		return best, true, ok
	}
	stored, ok := t.storedWDL(f, pos)
	return max(best, stored), best >= stored && best > Draw, ok
}

// bestZeroing tries the captures, and the pawn moves if asked.
func (t *Tables) bestZeroing(pos *chess.Position, pawnMoves bool) (best WDL, tried int, ok bool) {
	var list chess.MoveList
	if pawnMoves {
		pos.Generate(&list)
	} else {
		pos.AddNoisy(&list)
	}
	best = Loss
	for _, move := range list.Slice() {
		if !move.IsCapture() && (!pawnMoves || !zeroes(pos, move)) {
			continue
		}
		next := pos.Play(move)
		outcome, _, ok := t.resolve(&next, false)
		if !ok {
			return Draw, 0, false
		}
		tried++
		best = max(best, -outcome)
		if best == Win {
			break
		}
	}
	return best, tried, true
}

func zeroes(pos *chess.Position, move chess.Move) bool {
	return move.IsCapture() || pos.At(move.From()).Kind() == chess.Pawn
}

func (t *Tables) storedWDL(f *file, pos *chess.Position) (outcome WDL, ok bool) {
	ok = t.read(f, func() error {
		p := placementOf(pos)
		part, _ := f.layout.orient(&p, material(pos.Material()), pos.Side() == chess.Black)
		outcome = Loss + WDL(part.value(part.index(&p)))
		if outcome > Win {
			return fmt.Errorf("it is damaged: %d is no outcome", outcome)
		}
		return nil
	})
	return outcome, ok
}

// DTZ is the number of plies to the next capture, pawn move or mate, when the
// winner hurries and the loser holds out: positive for a win, negative for a
// loss and zero for a draw. Beyond 100 the win is cursed. A mated side has -1.
// It may be one ply short: Outcome and Best allow for that.
func (t *Tables) DTZ(pos *chess.Position) (int, bool) {
	if !t.Covers(pos) {
		return 0, false
	}
	return t.dtz(pos, true)
}

// StoredDTZ is DTZ without looking a ply ahead. A DTZ file holds only one side to move, so it fails for
// the other side, whose longest distance is at most one ply more.
func (t *Tables) StoredDTZ(pos *chess.Position) (int, bool) {
	if !t.Covers(pos) {
		return 0, false
	}
	return t.dtz(pos, false)
}

// dtz reads the DTZ file. If that holds the other side to move, it tries each move, or fails if lookAhead
// is not set.
func (t *Tables) dtz(pos *chess.Position, lookAhead bool) (int, bool) {
	outcome, zeroing, ok := t.resolve(pos, true)
	if !ok || outcome == Draw || zeroing {
		return outcome.beforeZeroing(), ok
	}
	m := material(pos.Material())
	f := t.files[dtzFile][m]
	if !t.ready(f) {
		t.warnIfAbsent(dtzFile, m)
		return 0, false
	}
	plies, held := 0, false
	ok = t.read(f, func() error {
		p := placementOf(pos)
		var part *part
		part, held = f.layout.orientDTZ(&p, m, pos.Side() == chess.Black)
		if held {
			plies = part.distance(part.value(part.index(&p)), outcome)
		}
		return nil
	})
	if !ok || held || !lookAhead {
		return outcome.beforeZeroing() + outcome.sign()*plies, ok && held
	}
	return t.dtzByMoves(pos, outcome)
}

func (t *Tables) dtzByMoves(pos *chess.Position, outcome WDL) (int, bool) {
	var list chess.MoveList
	pos.Generate(&list)
	best := 0
	for _, move := range list.Slice() {
		next := pos.Play(move)
		dtz, ok := t.dtzOfMove(&next, false)
		if !ok {
			return 0, false
		}
		if dtz*outcome.sign() > 0 && (best == 0 || dtz < best) {
			best = dtz
		}
	}
	if best == 0 {
		return -1, true // mated
	}
	return best, true
}

// dtzOfMove is the DTZ, for its player, of the move that led to next.
func (t *Tables) dtzOfMove(next *chess.Position, lookAhead bool) (int, bool) {
	if next.Mated() {
		return 1, true
	}
	if next.HalfMoves() == 0 {
		outcome, _, ok := t.resolve(next, false)
		return (-outcome).beforeZeroing(), ok
	}
	dtz, ok := t.dtz(next, lookAhead)
	return -dtz - WDL(dtz).sign(), ok
}
