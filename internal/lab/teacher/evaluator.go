package teacher

import (
	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
)

// Evaluator scores positions for one thread. It is fastest when each is close to a recent one.
type Evaluator struct {
	network *Network
	kernels *kernels
	cache   [2][64]accumulator // by side and king square

	activations    [width]uint8
	first          [firstOutputs]int32
	secondInputs   [2 * firstOutputs]uint8
	second         [secondOutputs]int32
	added, removed []*int16
}

// accumulator is the first layer's sums for the last position that had one side's king on one square.
type accumulator struct {
	sums     [width]int16
	material [heads]int32
	position chess.Position
}

// NewEvaluator returns an evaluator for one thread.
func NewEvaluator(network *Network) *Evaluator {
	e := &Evaluator{network: network, kernels: fastest()}
	for side := range e.cache {
		for king := range e.cache[side] {
			e.cache[side][king].sums = network.biases
		}
	}
	return e
}

// Evaluate scores a position of at most 32 pieces, in centipawns for its side to move.
func (e *Evaluator) Evaluate(position *chess.Position) game.Score {
	ours, theirs := e.accumulate(position, position.Side()), e.accumulate(position, position.Side().Other())
	e.kernels.multiplyHalves(e.activations[:width/2], ours.sums[:])
	e.kernels.multiplyHalves(e.activations[width/2:], theirs.sums[:])
	bucket := (position.Occupied().Count() - 1) / 4
	return centipawns(position, int64(ours.material[bucket]-theirs.material[bucket])/2, e.positional(&e.network.heads[bucket]))
}

// accumulate brings the cache's entry for a side's king up to date.
func (e *Evaluator) accumulate(position *chess.Position, side chess.Color) *accumulator {
	king := position.King(side)
	a := &e.cache[side][king]
	changed := a.position.ByColor(chess.White) ^ position.ByColor(chess.White)
	for kind := chess.Pawn; kind <= chess.King; kind++ {
		changed |= a.position.ByKind(kind) ^ position.ByKind(kind)
	}
	added, removed := changed&position.Occupied(), changed&a.position.Occupied()
	e.added, e.removed = append(e.added[:0], &a.sums[0]), e.removed[:0]
	if added.Count()+removed.Count() > position.Occupied().Count() {
		added, removed, e.added[0], a.material = position.Occupied(), 0, &e.network.biases[0], [heads]int32{}
	}
	// Each side sees its back rank first, and its king on files e to h.
	orientation := nnue.Orientation(int(side), int(king)) ^ 7
	fromCorner := 63 - (int(king) ^ orientation)
	firstInput := (fromCorner/8*4 + fromCorner%8) * inputsPerKing
	apply := func(rows []*int16, board *chess.Position, squares chess.Bitboard, sign int32) []*int16 {
		for ; squares != 0; squares &= squares - 1 {
			piece := board.At(squares.First())
			plane := min(2*int(piece.Kind()-chess.Pawn)+int(piece.Color()^side), 10) // the kings share a plane
			input := firstInput + 64*plane + (int(squares.First()) ^ orientation)
			rows = append(rows, &e.network.weights[input*width])
			for head, value := range (*[heads]int32)(e.network.material[input*heads:]) {
				a.material[head] += sign * value
			}
		}
		return rows
	}
	e.added, e.removed = apply(e.added, position, added, 1), apply(e.removed, &a.position, removed, -1)
	nnue.SumRows(&a.sums[0], e.added, e.removed, width)
	a.position = *position
	return a
}

// positional runs a head on the activations.
func (e *Evaluator) positional(h *head) int64 {
	const skipped = firstOutputs - 1
	clip := func(sum int32) int32 { return min(max(sum>>6, 0), 127) }
	e.first, e.second = h.FirstBiases, h.SecondBiases
	e.kernels.addProducts(e.first[:], e.activations[:], h.FirstWeights[:])
	for i, sum := range e.first[:skipped] {
		e.secondInputs[i], e.secondInputs[skipped+i] = uint8(min(int64(sum)*int64(sum)>>19, 127)), uint8(clip(sum))
	}
	e.kernels.addProducts(e.second[:], e.secondInputs[:], h.SecondWeights[:])
	total := h.LastBias
	for i, sum := range e.second {
		total += clip(sum) * int32(h.LastWeights[i])
	}
	return int64(total) + int64(e.first[skipped])*600*16/(127*64)
}

// pieceValues are the values by which Stockfish scales its network's output.
var pieceValues = [...]int64{chess.Knight: 781, chess.Bishop: 825, chess.Rook: 1276, chess.Queen: 2538}

// centipawns blends and scales the network's two outputs, with the figures that Stockfish 15.1 uses
// at a fifty-move clock of zero. The labels then have the scale of its UCI scores.
func centipawns(position *chess.Position, material, positional int64) game.Score {
	var pieces int64
	for kind := chess.Knight; kind <= chess.Queen; kind++ {
		pieces += pieceValues[kind] * int64(position.ByKind(kind).Count())
	}
	lean := 24 - pieces/9560
	value := ((1024-lean)*material + (1024+lean)*positional) / (1024 * 16)
	value = value * (1064 + 106*pieces/5120) / 1024 * 195 / 211
	return game.Score(min(max(value*100/361, -int64(game.MaxEval)), int64(game.MaxEval)))
}
