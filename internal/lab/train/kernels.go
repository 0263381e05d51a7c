package train

import "math"

// kernels are the loops that training spends its time in. Lengths are multiples
// of nnue.WidthStep, and rows are given by their offsets, at least one.
type kernels struct {
	// sumRows sets to the sum of some rows of matrix.
	sumRows func(to, matrix []float32, rows []int32)
	// addToRows adds values to some rows of matrix.
	addToRows func(values, matrix []float32, rows []int32)
	// forward weighs the squared clipped activations (SCReLU) of sums.
	forward func(sums, weights []float32) float32
	// backward takes the loss's slope at forward's result. It adds to the
	// weights' gradient, and replaces sums with theirs.
	backward func(sums, weights, gradient []float32, slope float32)
	// adam makes one step of AdamW, and clears the gradient.
	adam func(weights, gradient, mean, square []float32, step *adamStep)
}

// adamStep holds one step's constants. The assembly reads them in this order.
type adamStep struct {
	beta1, rest1 float32 // rest is 1 - beta
	beta2, rest2 float32
	epsilon      float32
	rate         float32 // with the correction for the moments' start at zero
	keep         float32 // what weight decay leaves
	low, high    float32
}

var plain = kernels{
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
	forward: func(sums, weights []float32) (total float32) {
		for i, sum := range sums {
			clipped := min(max(sum, 0), 1)
			total += clipped * clipped * weights[i]
		}
		return total
	},
	backward: func(sums, weights, gradient []float32, slope float32) {
		for i, sum := range sums {
			clipped := min(max(sum, 0), 1)
			gradient[i] += slope * clipped * clipped
			sums[i] = 0
			if sum < 1 {
				sums[i] = 2 * slope * clipped * weights[i]
			}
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
