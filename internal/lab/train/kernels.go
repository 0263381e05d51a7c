package train

import (
	"math"

	"brethren/internal/chess/nnue"
)

// tile is the number of first-layer columns that a pass works on at a time. A tile of the whole
// layer fits in the L2 cache, which the layer does not. A matrix of int16 is stored tile by tile.
const tile = nnue.WidthStep

// rowGroup is how many rows gather adds in 16 bits before it widens the sum.
const rowGroup = 4

// rowList is the rows that gather sums for one row of the gradient.
type rowList struct {
	offset int32 // of the gradient's row
	length int32 // a multiple of rowGroup, and not zero
}

// kernels are the loops that training spends its time in. No slice may be empty.
type kernels struct {
	// These work on one tile, in fixed point. Every row of sums, matrix and weights has tile values.

	// accumulate sets row i of sums to the sum of lengths[i] rows of matrix. rows has their
	// numbers, one list after another.
	accumulate func(sums, matrix []int16, rows []uint16, lengths []uint8)
	// forward adds to outputs[i] the dot product of weights with row i of sums, after SCReLU.
	forward func(outputs []float32, sums, weights []int16)
	// backward takes the loss's slope at each of forward's outputs. It replaces sums with their
	// gradient, and adds scale times the weights' gradient to gradient. It takes at most 65535 rows.
	backward func(slopes, sums, weights []int16, gradient []float32, scale float32)
	// gather is the transpose of accumulate: for each list, it adds scale times the sum of some
	// rows of matrix to a row of gradient.
	gather func(gradient []float32, matrix []int16, rows []uint16, lists []rowList, scale float32)

	// These work on whole rows of floats, whose lengths are multiples of tile.

	// sumRows sets to the sum of the rows of matrix that start at the given offsets.
	sumRows func(to, matrix []float32, rows []int32)
	// addToRows adds values to the rows of matrix that start at the given offsets.
	addToRows func(values, matrix []float32, rows []int32)
	// quantise rounds a row to first-layer weights, and writes its tiles stride apart.
	quantise func(to []int16, values []float32, stride int)
	// adam makes one step of AdamW, and clears the gradient.
	adam func(weights, gradient, mean, square []float32, step *adamStep)
}

func fastest() *kernels {
	all := supported()
	return all[len(all)-1]
}

// adamStep holds one step's constants. The assembly reads them in this order.
type adamStep struct {
	beta1, rest1 float32 // rest is 1 - beta
	beta2, rest2 float32
	epsilon      float32
	rate         float32 // includes Adam's bias correction
	keep         float32 // the share of a weight that is left after weight decay
	low, high    float32 // the limits of a weight
}

// mulQ15 multiplies two fractions of 32768, with rounding.
func mulQ15(a, b int16) int16 { return int16((int32(a)*int32(b) + 1<<14) >> 15) }

func clip(sum int16) int16 { return min(max(sum, 0), nnue.HiddenOne) }

var plain = kernels{
	accumulate: func(sums, matrix []int16, rows []uint16, lengths []uint8) {
		for _, length := range lengths {
			var total [tile]int16
			for _, row := range rows[:length] {
				for i, value := range (*[tile]int16)(matrix[int(row)*tile:]) {
					total[i] += value
				}
			}
			sums, rows = sums[copy(sums, total[:]):], rows[length:]
		}
	},
	forward: func(outputs []float32, sums, weights []int16) {
		for row := range outputs {
			var total int32
			for i, sum := range sums[row*tile:][:tile] {
				total += int32(mulQ15(clip(sum)<<7, weights[i])) * int32(clip(sum))
			}
			outputs[row] += float32(total)
		}
	},
	backward: func(slopes, sums, weights []int16, gradient []float32, scale float32) {
		var totals [tile]int32
		for row, slope := range slopes {
			values := sums[row*tile:][:tile]
			for i, sum := range values {
				scaled := mulQ15(clip(sum)<<7, slope)
				totals[i] += int32(mulQ15(scaled, clip(sum)<<7))
				values[i] = 0
				if sum < nnue.HiddenOne {
					values[i] = mulQ15(scaled, weights[i])
				}
			}
		}
		for i, total := range totals {
			gradient[i] += scale * float32(total)
		}
	},
	gather: func(gradient []float32, matrix []int16, rows []uint16, lists []rowList, scale float32) {
		for _, list := range lists {
			var totals [tile]int32
			for range list.length / rowGroup {
				// A group's sum saturates, but only if several of its values are near their limit.
				var group [tile]int32
				for _, row := range rows[:rowGroup] {
					for i, value := range (*[tile]int16)(matrix[int(row)*tile:]) {
						group[i] = min(max(group[i]+int32(value), math.MinInt16), math.MaxInt16)
					}
				}
				for i := range totals {
					totals[i] += group[i]
				}
				rows = rows[rowGroup:]
			}
			for i, total := range totals {
				gradient[int(list.offset)+i] += scale * float32(total)
			}
		}
	},
	sumRows: func(to, matrix []float32, rows []int32) {
		clear(to)
		for _, row := range rows {
			for i, value := range matrix[row:][:len(to)] {
				to[i] += value
			}
		}
	},
	addToRows: func(values, matrix []float32, rows []int32) {
		for _, row := range rows {
			to := matrix[row:][:len(values)]
			for i, value := range values {
				to[i] += value
			}
		}
	},
	quantise: func(to []int16, values []float32, stride int) {
		for i, value := range values {
			to[i/tile*stride+i%tile] = int16(math.RoundToEven(float64(min(max(value*nnue.HiddenOne, -maxHidden), maxHidden))))
		}
	},
	adam: func(weights, gradient, mean, square []float32, s *adamStep) {
		for i, g := range gradient {
			mean[i] = s.beta1*mean[i] + s.rest1*g
			square[i] = s.beta2*square[i] + s.rest2*g*g
			move := mean[i] / (float32(math.Sqrt(float64(square[i]))) + s.epsilon)
			weights[i] = min(max(s.keep*weights[i]-s.rate*move, s.low), s.high)
		}
		clear(gradient)
	},
}
