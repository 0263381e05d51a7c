package teacher

// kernels are the loops that an evaluation spends its time in.
type kernels struct {
	// multiplyHalves clips sums to 0…127, and sets to[i] to the product of the i-th value of each
	// half, divided by 128. The length of to is a multiple of 32.
	multiplyHalves func(to []uint8, sums []int16)
	// addProducts adds to each total the dot product of values with a row of weights. It takes a
	// multiple of 4 totals, and a multiple of 32 values, none above 127.
	addProducts func(totals []int32, values []uint8, weights []int8)
}

var plain = kernels{
	multiplyHalves: func(to []uint8, sums []int16) {
		for i := range to {
			to[i] = uint8(min(max(sums[i], 0), 127) * min(max(sums[len(to)+i], 0), 127) / 128)
		}
	},
	addProducts: func(totals []int32, values []uint8, weights []int8) {
		for row := range totals {
			for i, weight := range weights[row*len(values):][:len(values)] {
				totals[row] += int32(values[i]) * int32(weight)
			}
		}
	},
}
