//go:build ignore

// This program writes the AVX2 kernels. kernels.go says what each computes.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes = 8
	tile  = 8 // vectors in an nnue.WidthStep
)

func main() {
	build.ConstraintExpr("!purego")
	sumRows()
	addToRows()
	forward()
	backward()
	adam()
	build.Generate()
}

func base(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// address gives the place of the step's i-th vector in a slice.
type address func(slice reg.Register, i int) operand.Mem

// steps emits a loop over the length of a slice, so many vectors at a time.
func steps(name string, vectors int, body func(at address)) {
	length, index := build.Load(build.Param(name).Len(), build.GP64()), build.GP64()
	build.XORQ(index, index)
	build.Label("step")
	body(func(slice reg.Register, i int) operand.Mem {
		return operand.Mem{Base: slice, Index: index, Scale: 4, Disp: 4 * lanes * i}
	})
	build.ADDQ(operand.U8(vectors*lanes), index)
	build.CMPQ(index, length)
	build.JB(operand.LabelRef("step"))
}

// eachRow emits a loop over the rows, giving body the step's place in each.
func eachRow(matrix operand.Mem, body func(row operand.Mem)) {
	rows, left := base("rows"), build.Load(build.Param("rows").Len(), build.GP64())
	start, row := build.GP64(), build.GP64()
	build.LEAQ(matrix, start)
	build.Label("row")
	build.MOVLQSX(operand.Mem{Base: rows, Index: left, Scale: 4, Disp: -4}, row)
	build.LEAQ(operand.Mem{Base: start, Index: row, Scale: 4}, row)
	body(operand.Mem{Base: row})
	build.DECQ(left)
	build.JNZ(operand.LabelRef("row"))
}

func zeroes(count int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, count)
	for i := range vectors {
		vectors[i] = build.YMM()
		build.VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func broadcast(from operand.Op) reg.VecVirtual {
	vector := build.YMM()
	build.VBROADCASTSS(from, vector)
	return vector
}

var unit = build.ConstData("one", operand.F32(1))

func clip(from operand.Mem, zero, one reg.VecVirtual) reg.VecVirtual {
	clipped := build.YMM()
	build.VMAXPS(from, zero, clipped)
	build.VMINPS(one, clipped, clipped)
	return clipped
}

func end() {
	build.VZEROUPPER()
	build.RET()
}

func sumRows() {
	build.TEXT("sumRowsAVX2", build.NOSPLIT, "func(to, matrix []float32, rows []int32)")
	to, matrix := base("to"), base("matrix")
	steps("to", tile, func(at address) {
		totals := zeroes(tile)
		eachRow(at(matrix, 0), func(row operand.Mem) {
			for i, total := range totals {
				build.VADDPS(row.Offset(4*lanes*i), total, total)
			}
		})
		for i, total := range totals {
			build.VMOVUPS(total, at(to, i))
		}
	})
	end()
}

func addToRows() {
	build.TEXT("addToRowsAVX2", build.NOSPLIT, "func(values, matrix []float32, rows []int32)")
	values, matrix := base("values"), base("matrix")
	steps("values", tile, func(at address) {
		var held [tile]reg.VecVirtual
		for i := range held {
			held[i] = build.YMM()
			build.VMOVUPS(at(values, i), held[i])
		}
		eachRow(at(matrix, 0), func(row operand.Mem) {
			for i, value := range held {
				sum := build.YMM()
				build.VADDPS(row.Offset(4*lanes*i), value, sum)
				build.VMOVUPS(sum, row.Offset(4*lanes*i))
			}
		})
	})
	end()
}

func forward() {
	build.TEXT("forwardAVX2", build.NOSPLIT, "func(sums, weights []float32) float32")
	sums, weights := base("sums"), base("weights")
	zero, one, totals := zeroes(1)[0], broadcast(unit), zeroes(tile/2)
	steps("sums", len(totals), func(at address) {
		for i, total := range totals {
			clipped := clip(at(sums, i), zero, one)
			build.VMULPS(clipped, clipped, clipped)
			build.VFMADD231PS(at(weights, i), clipped, total)
		}
	})
	for _, total := range totals[1:] {
		build.VADDPS(total, totals[0], totals[0])
	}
	low, high := totals[0].AsX(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), totals[0], high)
	build.VADDPS(high, low, low)
	build.VHADDPS(low, low, low)
	build.VHADDPS(low, low, low)
	build.VZEROUPPER()
	build.Store(low, build.ReturnIndex(0))
	build.RET()
}

func backward() {
	build.TEXT("backwardAVX2", build.NOSPLIT, "func(sums, weights, gradient []float32, slope float32)")
	sums, weights, gradient := base("sums"), base("weights"), base("gradient")
	slope := broadcast(build.Load(build.Param("slope"), build.XMM()))
	zero, one := zeroes(1)[0], broadcast(unit)
	const lessThan, unroll = 1, 2
	steps("sums", unroll, func(at address) {
		for i := range unroll {
			clipped, open, scaled := clip(at(sums, i), zero, one), build.YMM(), build.YMM()
			build.VCMPPS(operand.U8(lessThan), one, clipped, open)
			build.VMULPS(slope, clipped, scaled)
			build.VFMADD213PS(at(gradient, i), scaled, clipped)
			build.VMOVUPS(clipped, at(gradient, i))
			build.VADDPS(scaled, scaled, scaled)
			build.VMULPS(at(weights, i), scaled, scaled)
			build.VANDPS(open, scaled, scaled)
			build.VMOVUPS(scaled, at(sums, i))
		}
	})
	end()
}

func adam() {
	build.TEXT("adamAVX2", build.NOSPLIT, "func(weights, gradient, mean, square []float32, step *[9]float32)")
	weights, gradient, mean, square := base("weights"), base("gradient"), base("mean"), base("square")
	field := operand.Mem{Base: build.Load(build.Param("step"), build.GP64()), Disp: -4}
	next := func() reg.VecVirtual {
		field = field.Offset(4)
		return broadcast(field)
	}
	beta1, rest1, beta2, rest2, epsilon := next(), next(), next(), next(), next()
	rate, keep, low, high, zero := next(), next(), next(), next(), zeroes(1)[0]
	steps("weights", 1, func(at address) {
		g, m, v, w := build.YMM(), build.YMM(), build.YMM(), build.YMM()
		build.VMOVUPS(at(gradient, 0), g)
		build.VMOVUPS(zero, at(gradient, 0))
		build.VMULPS(at(mean, 0), beta1, m)
		build.VFMADD231PS(g, rest1, m)
		build.VMOVUPS(m, at(mean, 0))
		build.VMULPS(g, g, g)
		build.VMULPS(at(square, 0), beta2, v)
		build.VFMADD231PS(g, rest2, v)
		build.VMOVUPS(v, at(square, 0))
		build.VSQRTPS(v, v)
		build.VADDPS(epsilon, v, v)
		build.VDIVPS(v, m, m)
		build.VMULPS(at(weights, 0), keep, w)
		build.VFNMADD231PS(m, rate, w)
		build.VMAXPS(low, w, w)
		build.VMINPS(high, w, w)
		build.VMOVUPS(w, at(weights, 0))
	})
	end()
}
