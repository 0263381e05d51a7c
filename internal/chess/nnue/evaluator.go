package nnue

import (
	"unsafe"

	"brethren/internal/chess"
	"brethren/internal/game"
)

// frame is a position on the search's path.
type frame struct {
	change      chess.Change // what led here from the frame before
	ready       [2]bool      // by side: whether its accumulator is up to date
	accumulator [2]*int16
}

// Evaluator follows one thread's path through the tree. Push only notes a move;
// the accumulators catch up when a position is evaluated.
type Evaluator struct {
	frames  []frame
	top     int
	width   int
	simd    bool
	weights *Weights
	hidden  unsafe.Pointer
}

// NewEvaluator returns an evaluator at the root of a path.
func NewEvaluator(network *Network) *Evaluator {
	w := &network.weights
	e := &Evaluator{width: w.Width, simd: hasSIMD, weights: w, hidden: unsafe.Pointer(&w.Hidden[0])}
	e.grow()
	return e
}

// grow adds frames. Few paths need a second block.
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

// Push notes a legal move, given the position before it. A null move needs none.
func (e *Evaluator) Push(before *chess.Position, move chess.Move) {
	e.top++
	if e.top == len(e.frames) {
		e.grow()
	}
	f := &e.frames[e.top]
	f.change, f.ready = before.Change(move), [2]bool{}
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
	side, bucket := position.Side()&1, Bucket(position.Occupied().Count())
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

// view turns men on squares into one side's rows of the first layer.
type view struct {
	hidden   unsafe.Pointer
	rowBytes int
	flip     int // the side's colour as a piece has it, above the orientation
}

// featureOf is Feature by piece and square, as White sees them.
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

func (v view) row(man chess.Placement) *int16 {
	feature := featureOf[((int(man.Piece)<<6|int(man.Square))^v.flip)&(len(featureOf)-1)]
	return (*int16)(unsafe.Add(v.hidden, int(feature)*v.rowBytes))
}

// catchUp replays the moves since the side's last good accumulator. If there is
// none, or its king has crossed the middle since, it starts from the board.
func (e *Evaluator) catchUp(position *chess.Position, side chess.Color) {
	side &= 1
	king := chess.MakePiece(side, chess.King)
	v := view{e.hidden, 2 * e.width, int(chess.MakePiece(side, chess.NoKind))<<6 | Orientation(int(side), int(position.King(side)))}
	frames := e.frames[:e.top+1]
	good := e.top
	for ; !frames[good].ready[side]; good-- {
		change := &frames[good].change
		if good == 0 || change.Removed[0].Piece == king && (change.Removed[0].Square^change.Added[0].Square)&4 != 0 {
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

func (e *Evaluator) sum(to *int16, rows []*int16) {
	if e.simd {
		sumSIMD(to, &rows[0], len(rows), e.width)
	} else {
		sumPlain(to, &rows[0], len(rows), e.width)
	}
}

// refresh computes the last frame's accumulator from the board.
func (e *Evaluator) refresh(position *chess.Position, side chess.Color, v view) {
	var room [65]*int16
	rows := append(room[:0], &e.weights.Hidden[Features*e.width])
	for men := position.Occupied(); men != 0; men &= men - 1 {
		square := men.First()
		rows = append(rows, v.row(chess.Placement{Piece: position.At(square), Square: square}))
	}
	f := &e.frames[e.top]
	e.sum(f.accumulator[side], rows)
	f.ready[side] = true
}

// rewind derives earlier accumulators from the last by taking moves back, so
// that a refreshed position's brothers need no refresh of their own.
func (e *Evaluator) rewind(frames []frame, side chess.Color, v view) {
	for i := len(frames) - 1; i > 0; i-- {
		c, to := &frames[i].change, frames[i-1].accumulator[side]
		e.addSub(to, frames[i].accumulator[side], v.row(c.Removed[0]), v.row(c.Added[0]))
		if c.Added[1].Piece != chess.NoPiece {
			e.addSub(to, to, v.row(c.Removed[1]), v.row(c.Added[1]))
		} else if c.Removed[1].Piece != chess.NoPiece {
			rows := [2]*int16{to, v.row(c.Removed[1])}
			e.sum(to, rows[:])
		}
		frames[i-1].ready[side] = true
	}
}
