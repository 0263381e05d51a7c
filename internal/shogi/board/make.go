package board

import "brethren/internal/game"

// record is the undo information of one move.
type record struct {
	key                  uint64 // before the move
	move                 game.Move
	mover, victim, taken pieceID // victim stood on the destination, and taken on a lion's via square
	cells, views         int32   // the lengths of the saved lists before the move
}

// passes reports a lion's pass or the null move.
func (r *record) passes() bool { return From(r.move) == To(r.move) && r.taken == empty }

const blackKey = 0x6a09e667f3bcc909

// keyOf computes the Zobrist key of a piece on a square. Hashing is faster than a table, which would
// not fit in the L1 cache.
func (b *Board) keyOf(id pieceID, s Square) uint64 {
	x := (b.variant.Salt + uint64(b.pieces[id].piece)<<10 + uint64(s)) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// enter puts a piece on the board, and leave takes it off. Neither touches the
// key or the map.
func (b *Board) enter(id pieceID, s Square) {
	m := &b.pieces[id]
	b.at[s&squareMask], m.square = id, uint16(s)
	b.alive[id/64] |= 1 << (id % 64)
	if m.traits&royal != 0 {
		b.royalCount[m.side&1]++
		b.royalSquares[m.side&1] ^= s
	}
	if m.traits&hookMover != 0 {
		b.placeRoutes(m, s)
	}
}

func (b *Board) leave(id pieceID, s Square) {
	m := &b.pieces[id]
	b.at[s&squareMask] = empty
	b.alive[id/64] &^= 1 << (id % 64)
	if m.traits&royal != 0 {
		b.royalCount[m.side&1]--
		b.royalSquares[m.side&1] ^= s
	}
}

// Make plays a legal move. NoMove is the search's null move.
func (b *Board) Make(m game.Move) {
	b.BeginMove(m)
	b.FinishMove()
}

// BeginMove is the first half of Make. It changes only the key and the side to move, so that the
// search can prefetch its hash table entry during the second half.
func (b *Board) BeginMove(m game.Move) {
	from, via, to := From(m), Via(m), To(m)
	r := record{
		key: b.key, move: m, mover: b.at[from], taken: b.at[via],
		cells: int32(len(b.savedCell)), views: int32(len(b.savedView)),
	}
	key := b.key ^ blackKey
	if to != from && b.at[to] != empty {
		r.victim = b.at[to]
		key ^= b.keyOf(r.victim, to)
	}
	if r.taken != empty {
		key ^= b.keyOf(r.taken, via)
	}
	key ^= b.keyOf(r.mover, from) ^ b.keyOf(b.arrival(&r), to)
	b.history = append(b.history, r)
	b.seen[b.key%uint64(len(b.seen))]++
	b.key, b.toMove = key, b.toMove.Other()
}

// FinishMove is the second half of Make.
func (b *Board) FinishMove() {
	switch r := &b.history[len(b.history)-1]; {
	case r.passes():
	case b.rebuilt != nil:
		b.movePieces(r)
		b.pushMap()
	default:
		b.movePiecesAndMap(r)
	}
}

// arrival is the moving piece after the move: its promoted form, if it captures.
func (b *Board) arrival(r *record) pieceID {
	if r.victim|r.taken != empty {
		return b.pieces[r.mover].promoted
	}
	return r.mover
}

func (b *Board) movePieces(r *record) {
	if r.taken != empty {
		b.leave(r.taken, Via(r.move))
	}
	if r.victim != empty {
		b.leave(r.victim, To(r.move))
	}
	b.leave(r.mover, From(r.move))
	b.enter(b.arrival(r), To(r.move))
}

// movePiecesAndMap is like movePieces, and also updates the attack map at each step.
func (b *Board) movePiecesAndMap(r *record) {
	from, to := From(r.move), To(r.move)
	if r.taken != empty {
		b.removePiece(r.taken, Via(r.move))
		b.vacate(Via(r.move))
	}
	if r.victim != empty {
		b.removePiece(r.victim, to)
		b.at[to] = guard // the square stays filled, so no view across it changes
	}
	arrival := b.arrival(r)
	mover, arriver := &b.pieces[r.mover], &b.pieces[arrival]
	var shifted uint64 // the routes of a hook mover that does not promote
	if arrival == r.mover && mover.traits&hookMover != 0 {
		shifted = mover.routeBits()
		b.toggleAttacks(mover, from)
		b.leave(r.mover, from)
	} else {
		b.removePiece(r.mover, from)
	}
	was := *b.cell(from)
	if to != from {
		b.vacate(from)
	}
	b.enter(arrival, to)
	if to != from && r.victim == empty {
		b.occupy(to, shifted)
	}
	b.toggleAttacks(arriver, to)
	if shifted != 0 {
		b.shiftRoute(int(mover.route), from, &was, to)
		b.shiftRoute(int(mover.route)+1, from, &was, to)
	} else if arriver.traits&hookMover != 0 {
		b.addHooks(arriver, to)
	}
}

// removePiece takes a piece off the board, with all its attacks.
func (b *Board) removePiece(id pieceID, s Square) {
	m := &b.pieces[id]
	b.toggleAttacks(m, s)
	if m.traits&hookMover != 0 {
		b.dropHooks(m, s)
	}
	b.leave(id, s)
}

// Unmake takes back the latest Make.
func (b *Board) Unmake() {
	r := &b.history[len(b.history)-1]
	if !r.passes() {
		b.takeBack(r)
	}
	b.key = r.key
	b.seen[b.key%uint64(len(b.seen))]--
	b.toMove ^= 1
	b.history = b.history[:len(b.history)-1]
}

func (b *Board) takeBack(r *record) {
	b.leave(b.arrival(r), To(r.move))
	b.enter(r.mover, From(r.move))
	if r.victim != empty {
		b.enter(r.victim, To(r.move))
	}
	if r.taken != empty {
		b.enter(r.taken, Via(r.move))
	}
	if b.rebuilt != nil {
		b.popMap()
	} else {
		b.restoreMap(r)
	}
}

func (b *Board) restoreMap(r *record) {
	m, cells, views := b.attackMap, b.savedCell[r.cells:], b.savedView[r.views:]
	for i := len(cells) - 1; i >= 0; i-- {
		saved := &cells[i]
		c := m.cell(saved.square)
		c.direct, c.hooks, c.view = saved.direct, saved.hooks, saved.view
	}
	for i := len(views) - 1; i >= 0; i-- {
		m.hookViews[views[i].route&63][views[i].knee&63] = views[i].hookView
	}
	b.savedCell, b.savedView = b.savedCell[:r.cells], b.savedView[:r.views]
}

// LastMove is the latest move made, or NoMove.
func (b *Board) LastMove() game.Move {
	if len(b.history) == 0 {
		return game.NoMove
	}
	return b.history[len(b.history)-1].move
}
