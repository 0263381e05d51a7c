package nnue

import "unsafe"

// The plain twins of the assembly kernels. They take pointers as the assembly
// does, to rows of width values, and wrap round on overflow as it does.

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

// sumPlain sets to the sum of count rows, at least one. The first may be to itself.
func sumPlain(to *int16, rows **int16, count, width int) {
	t, all := unsafe.Slice(to, width), unsafe.Slice(rows, count)
	copy(t, unsafe.Slice(all[0], width))
	for _, row := range all[1:] {
		r := unsafe.Slice(row, width)
		for i := range t {
			t[i] += r[i]
		}
	}
}

// outputPlain weighs the squared clipped activations (SCReLU) of both
// accumulators, by 2 × width weights.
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
