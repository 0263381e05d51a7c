package board

import "brethren/internal/game"

// record is what it takes to unmake a move.
type record struct {
	key                  uint64 // before the move
	move                 game.Move
	mover, victim, taken manID // the victim stood on the last square, taken on the way
	cells, views         int32 // the lengths of the saved lists before the move
}

const blackKey = 0x6a09e667f3bcc909

// keyOf hashes a man on a square. Mixing beats a table, which would be far
// larger than the processor's nearest cache.
func (b *Board) keyOf(m *man, s Square) uint64 {
	x := (b.variant.Salt + uint64(m.piece)<<10 + uint64(s)) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// enter puts a man on the board, and leave takes him off. Neither touches the map.
func (b *Board) enter(id manID, s Square) {
	m := &b.men[id]
	b.at[s&squareMask], m.square = id, uint16(s)
	b.alive[id/64] |= 1 << (id % 64)
	b.royalty[m.side&1] += int(m.traits & royal)
	b.key ^= b.keyOf(m, s)
	if m.traits&hookMover != 0 {
		b.placeRoutes(m, s)
	}
}

func (b *Board) leave(id manID, s Square) {
	m := &b.men[id]
	b.at[s&squareMask] = empty
	b.alive[id/64] &^= 1 << (id % 64)
	b.royalty[m.side&1] -= int(m.traits & royal)
	b.key ^= b.keyOf(m, s)
}

// Make plays a legal move. NoMove is the search's null move.
func (b *Board) Make(m game.Move) {
	from, via, to := From(m), Via(m), To(m)
	b.history = append(b.history, record{
		key: b.key, move: m, mover: b.at[from], taken: b.at[via],
		cells: int32(len(b.savedCell)), views: int32(len(b.savedView)),
	})
	r := &b.history[len(b.history)-1]
	if to != from {
		r.victim = b.at[to]
	}
	b.seen[b.key%uint64(len(b.seen))]++
	switch {
	case b.rebuilt != nil:
		b.moveMen(r)
		b.pushMap()
	case to != from || via != NoSquare:
		b.moveMenAndMap(r)
	}
	b.toMove ^= 1
	b.key ^= blackKey
}

// arrival is the man who ends a move.
func (b *Board) arrival(r *record) manID {
	if r.victim|r.taken != empty {
		return b.men[r.mover].promoted
	}
	return r.mover
}

func (b *Board) moveMen(r *record) {
	if r.move == game.NoMove {
		return
	}
	if r.taken != empty {
		b.leave(r.taken, Via(r.move))
	}
	if r.victim != empty {
		b.leave(r.victim, To(r.move))
	}
	b.leave(r.mover, From(r.move))
	b.enter(b.arrival(r), To(r.move))
}

// moveMenAndMap is moveMen with the map kept up to date at each step.
func (b *Board) moveMenAndMap(r *record) {
	from, to := From(r.move), To(r.move)
	if r.taken != empty {
		b.retire(r.taken, Via(r.move))
		b.vacate(Via(r.move))
	}
	if r.victim != empty {
		b.retire(r.victim, to)
		b.at[to] = guard // the square stays filled, so no view across it changes
	}
	arrival := b.arrival(r)
	mover, arriver := &b.men[r.mover], &b.men[arrival]
	var shifted uint64 // the routes of a hook mover who stays one
	if arrival == r.mover && mover.traits&hookMover != 0 {
		shifted = mover.routeBits()
		b.toggleAttacks(mover, from)
		b.leave(r.mover, from)
	} else {
		b.retire(r.mover, from)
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

// retire takes a man off the board, with all his attacks.
func (b *Board) retire(id manID, s Square) {
	m := &b.men[id]
	b.toggleAttacks(m, s)
	if m.traits&hookMover != 0 {
		b.dropHooks(m, s)
	}
	b.leave(id, s)
}

// Unmake takes back the latest Make.
func (b *Board) Unmake() {
	r := &b.history[len(b.history)-1]
	if r.move != game.NoMove {
		b.leave(b.arrival(r), To(r.move))
		b.enter(r.mover, From(r.move))
	}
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
	b.key = r.key
	b.seen[b.key%uint64(len(b.seen))]--
	b.toMove ^= 1
	b.history = b.history[:len(b.history)-1]
}

func (b *Board) restoreMap(r *record) {
	m, cells, views := b.attackMap, b.savedCell[r.cells:], b.savedView[r.views:]
	for i := len(cells) - 1; i >= 0; i-- {
		*m.cell(cells[i].square) = cells[i].cell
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

// Repeats returns the latest Ply at which the position stood before, if it did
// so since the last null move.
func (b *Board) Repeats() (ply int, ok bool) {
	if b.seen[b.key%uint64(len(b.seen))] == 0 {
		return 0, false
	}
	for ply = len(b.history) - 1; ply >= 0; ply-- {
		r := &b.history[ply]
		if r.move == game.NoMove || r.victim|r.taken != empty {
			break
		}
		if r.key == b.key {
			return ply, true
		}
	}
	return 0, false
}
