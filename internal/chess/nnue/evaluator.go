package nnue

import (
	"unsafe"

	"brethren/internal/chess"
	"brethren/internal/game"
)

// frame is a position on the search's path.
type frame struct {
	change      chess.Change // the move from the previous frame
	ready       [2]bool      // by side: whether its accumulator is up to date
	accumulator [2]*int16
}

// Evaluator follows one thread's path through the search tree, with lazy updates: Push only records a
// move, and the accumulators are updated when a position is evaluated.
type Evaluator struct {
	frames  []frame
	top     int
	width   int
	simd    bool
	weights *Weights
	views   [2][64]view // by side and king square
}

// NewEvaluator returns an evaluator at the root of a path.
func NewEvaluator(network *Network) *Evaluator {
	w := &network.weights
	e := &Evaluator{width: w.Width, simd: hasSIMD, weights: w}
	e.makeViews()
	e.grow()
	return e
}

// grow adds a block of frames. Few paths need a second block.
func (e *Evaluator) grow() {
	const block = 128
	values := aligned(block * 2 * e.width)
	for i := range block {
		e.frames = append(e.frames, frame{accumulator: [2]*int16{&values[2*i*e.width], &values[(2*i+1)*e.width]}})
	}
}

// Reset starts a path at a new root.
func (e *Evaluator) Reset() {
	e.top = 0
	e.frames[0].ready = [2]bool{}
}

// Push records a legal move, given the position before it. A null move needs no Push.
func (e *Evaluator) Push(before *chess.Position, move chess.Move) {
	e.top++
	if e.top == len(e.frames) {
		e.grow()
	}
	f := &e.frames[e.top]
	before.Change(move, &f.change)
	f.ready = [2]bool{}
}

// Pop takes back the last Push.
func (e *Evaluator) Pop() { e.top-- }

// Evaluate scores the position at the end of the path, for its side to move.
func (e *Evaluator) Evaluate(position *chess.Position) game.Score {
	f := &e.frames[e.top]
	if !f.ready[chess.White] {
		e.catchUp(position, chess.White)
	}
	if !f.ready[chess.Black] {
		e.catchUp(position, chess.Black)
	}
	side, bucket := position.Side()&1, OutputBucket(position.Occupied().Count())
	ours, theirs, weights := f.accumulator[side], f.accumulator[side^1], &e.weights.Output[bucket*2*e.width]
	var total int32
	if e.simd {
		total = outputSIMD(ours, theirs, weights, e.width)
	} else {
		total = outputPlain(ours, theirs, weights, e.width)
	}
	score := (int64(total) + int64(e.weights.OutputBias[bucket])*HiddenOne) * Scale / (HiddenOne * HiddenOne * OutputOne)
	return game.Score(min(max(score, -int64(game.MaxEval)), int64(game.MaxEval)))
}

// view is one side's perspective while its king stays in one king bucket and on one half of the
// board. It maps pieces on squares to rows of the first layer.
type view struct {
	hidden   unsafe.Pointer // the king bucket's first row
	rowBytes int
	flip     int         // XORed into piece<<6 | square: the side's colour bit and its Orientation
	cache    *cacheEntry // shared by the king squares with the same view, so it also identifies the view
}

// cacheEntry is an entry of the accumulator cache (Finny table): the position that was last
// refreshed in one view, and its accumulator. It starts as an empty board.
type cacheEntry struct {
	position    chess.Position
	accumulator *int16
}

func (e *Evaluator) makeViews() {
	w := e.weights
	entries := make([]cacheEntry, 2*2*w.Kings.Buckets()) // by king bucket, side and half of the board
	values := aligned(len(entries) * e.width)
	for i := range entries {
		entries[i].accumulator = &values[i*e.width]
		copy(values[i*e.width:], w.Hidden[w.BiasRow()*e.width:])
	}
	for side := range 2 {
		for king := range 64 {
			orientation := Orientation(side, king)
			bucket := w.Kings.Bucket(king ^ orientation)
			e.views[side][king] = view{
				hidden: unsafe.Pointer(&w.Hidden[bucket*Features*e.width]), rowBytes: 2 * e.width,
				flip:  int(chess.MakePiece(chess.Color(side), chess.NoKind))<<6 | orientation,
				cache: &entries[4*bucket+2*side+orientation&1],
			}
		}
	}
}

// featureOf is a table of Feature, by piece and square, from White's perspective.
var featureOf = func() (table [16 * 64]uint16) {
	for color := chess.White; color <= chess.Black; color++ {
		for kind := chess.Pawn; kind <= chess.King; kind++ {
			for square := range 64 {
				table[int(chess.MakePiece(color, kind))<<6|square] = uint16(Feature(int(color)*6+int(kind-chess.Pawn), square))
			}
		}
	}
	return table
}()

func (v *view) row(p chess.Placement) *int16 {
	feature := featureOf[((int(p.Piece)<<6|int(p.Square))^v.flip)&(len(featureOf)-1)]
	return (*int16)(unsafe.Add(v.hidden, int(feature)*v.rowBytes))
}

// catchUp updates a side's accumulator incrementally, from its last valid one on the path. If there
// is none, or if the side's king has changed the view since, it refreshes the accumulator.
func (e *Evaluator) catchUp(position *chess.Position, side chess.Color) {
	side &= 1
	king, views := chess.MakePiece(side, chess.King), &e.views[side]
	v := &views[position.King(side)&63]
	frames := e.frames[:e.top+1]
	good := e.top
	for ; !frames[good].ready[side]; good-- {
		moved := frames[good].change.Removed[0]
		if good == 0 || moved.Piece == king && views[moved.Square&63].cache != v.cache {
			e.refresh(position, side, v)
			e.rewind(frames[good:], side, v)
			return
		}
	}
	for from := frames[good].accumulator[side]; good < e.top; {
		good++
		f := &frames[good]
		to, c := f.accumulator[side], &f.change
		add, sub := v.row(c.Added[0]), v.row(c.Removed[0])
		switch {
		case c.Removed[1].Piece == chess.NoPiece:
			e.addSub(to, from, add, sub)
		case c.Added[1].Piece != chess.NoPiece:
			e.addSub(to, from, add, sub)
			e.addSub(to, to, v.row(c.Added[1]), v.row(c.Removed[1]))
		case e.simd:
			addSubSubSIMD(to, from, add, sub, v.row(c.Removed[1]), e.width)
		default:
			addSubSubPlain(to, from, add, sub, v.row(c.Removed[1]), e.width)
		}
		f.ready[side], from = true, to
	}
}

func (e *Evaluator) addSub(to, from, add, sub *int16) {
	if e.simd {
		addSubSIMD(to, from, add, sub, e.width)
	} else {
		addSubPlain(to, from, add, sub, e.width)
	}
}

func (e *Evaluator) sum(to *int16, added, removed []*int16) {
	if e.simd {
		sumSIMD(to, added, removed, e.width)
	} else {
		sumPlain(to, added, removed, e.width)
	}
}

// refresh computes the last frame's accumulator from the view's cache entry, by applying the
// differences between the two boards. The entry then holds the new position.
func (e *Evaluator) refresh(position *chess.Position, side chess.Color, v *view) {
	old, cached := &v.cache.position, v.cache.accumulator
	changed := old.ByColor(chess.White) ^ position.ByColor(chess.White)
	for kind := chess.Pawn; kind <= chess.King; kind++ {
		changed |= old.ByKind(kind) ^ position.ByKind(kind)
	}
	var addedRows, removedRows [33]*int16
	added, removed := append(addedRows[:0], cached), removedRows[:0]
	for b := changed & position.Occupied(); b != 0; b &= b - 1 {
		added = append(added, v.row(chess.Placement{Piece: position.At(b.First()), Square: b.First()}))
	}
	for b := changed & old.Occupied(); b != 0; b &= b - 1 {
		removed = append(removed, v.row(chess.Placement{Piece: old.At(b.First()), Square: b.First()}))
	}
	e.sum(cached, added, removed)
	*old = *position
	f := &e.frames[e.top]
	copy(unsafe.Slice(f.accumulator[side], e.width), unsafe.Slice(cached, e.width))
	f.ready[side] = true
}

// rewind computes earlier accumulators from the last one by undoing moves, so that the siblings of a
// refreshed position can be updated incrementally.
func (e *Evaluator) rewind(frames []frame, side chess.Color, v *view) {
	for i := len(frames) - 1; i > 0; i-- {
		c, to := &frames[i].change, frames[i-1].accumulator[side]
		e.addSub(to, frames[i].accumulator[side], v.row(c.Removed[0]), v.row(c.Added[0]))
		if c.Added[1].Piece != chess.NoPiece {
			e.addSub(to, to, v.row(c.Removed[1]), v.row(c.Added[1]))
		} else if c.Removed[1].Piece != chess.NoPiece {
			rows := [2]*int16{to, v.row(c.Removed[1])}
			e.sum(to, rows[:], nil)
		}
		frames[i-1].ready[side] = true
	}
}
