package nnue

import "unsafe"

// These are the plain Go versions of the assembly kernels. Like the assembly, they take pointers to
// rows of width values, and wrap around on overflow.

// addSubPlain sets to = from + add - sub.
func addSubPlain(to, from, add, sub *int16, width int) {
	t, f, a, s := unsafe.Slice(to, width), unsafe.Slice(from, width), unsafe.Slice(add, width), unsafe.Slice(sub, width)
	for i := range t {
		t[i] = f[i] + a[i] - s[i]
	}
}

// addSubSubPlain sets to = from + add - sub - taken.
func addSubSubPlain(to, from, add, sub, taken *int16, width int) {
	t, f, a := unsafe.Slice(to, width), unsafe.Slice(from, width), unsafe.Slice(add, width)
	s, x := unsafe.Slice(sub, width), unsafe.Slice(taken, width)
	for i := range t {
		t[i] = f[i] + a[i] - s[i] - x[i]
	}
}

// sumPlain sets to = the sum of the added rows - the sum of the removed rows. There must be at least
// one added row, and the first may be to itself.
func sumPlain(to *int16, added, removed []*int16, width int) {
	t := unsafe.Slice(to, width)
	copy(t, unsafe.Slice(added[0], width))
	for _, row := range added[1:] {
		for i, value := range unsafe.Slice(row, width) {
			t[i] += value
		}
	}
	for _, row := range removed {
		for i, value := range unsafe.Slice(row, width) {
			t[i] -= value
		}
	}
}

// outputPlain is the dot product of 2 × width weights with both accumulators, after the squared
// clipped ReLU (SCReLU) activation.
func outputPlain(ours, theirs, weights *int16, width int) int32 {
	all := unsafe.Slice(weights, 2*width)
	var total int32
	for side, accumulator := range [2]*int16{ours, theirs} {
		values := unsafe.Slice(accumulator, width)
		w := all[side*width:][:len(values)]
		for i, value := range values {
			clipped := min(max(int32(value), 0), HiddenOne)
			total += clipped * clipped * int32(w[i])
		}
	}
	return total
}

// SumRows is sumPlain, with the fastest kernel that this processor runs.
func SumRows(to *int16, added, removed []*int16, width int) {
	if hasSIMD {
		sumSIMD(to, added, removed, width)
	} else {
		sumPlain(to, added, removed, width)
	}
}
