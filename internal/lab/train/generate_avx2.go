//go:build avo

// This program writes the assembly kernels, and this file the AVX2 ones. kernels.go says what each computes.
// Its build tag is not "ignore", because go mod tidy would then drop avo from go.mod.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes = 8
	tile  = 8 // vectors of floats in a tile

	vectorBytes = 32
	intVectors  = 4 // vectors of int16 in a tile
	rowShift    = 7 // a tile's row of int16 has 128 bytes
	rowGroup    = 4
	hiddenOne   = 255
	maxHidden   = 32767 / 33
)

func main() {
	build.ConstraintExpr("!purego")
	accumulate()
	forward()
	backward()
	gather()
	sumRows()
	addToRows()
	quantise()
	adam()
	wideAccumulate()
	wideBackward()
	wideGather()
	build.Generate()
}

func base(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// address gives the place of the step's i-th vector in a slice.
type address func(slice reg.Register, i int) operand.Mem

// steps emits a loop over the length of a slice, the given number of vectors at a time.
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

// constant fills a vector with a 32-bit pattern.
func constant(bits uint32) reg.VecVirtual {
	scalar, vector := build.GP32(), build.YMM()
	build.MOVL(operand.U32(bits), scalar)
	build.VMOVD(scalar, vector.AsX())
	build.VPBROADCASTD(vector.AsX(), vector)
	return vector
}

// vector is the i-th vector from a pointer.
func vector(pointer reg.Register, i int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: i * vectorBytes}
}

func clip(from operand.Mem, zero, one reg.VecVirtual) reg.VecVirtual {
	clipped := build.YMM()
	build.VPMAXSW(from, zero, clipped)
	build.VPMINSW(one, clipped, clipped)
	return clipped
}

// each emits a loop over a slice, giving body the address of each element.
func each(name string, elementBytes uint8, body func(element operand.Mem)) {
	pointer, left := base(name), build.Load(build.Param(name).Len(), build.GP64())
	build.Label(name)
	body(operand.Mem{Base: pointer})
	build.ADDQ(operand.U8(elementBytes), pointer)
	build.DECQ(left)
	build.JNZ(operand.LabelRef(name))
}

// tileRow returns the address of the row whose 16-bit number is at the given place.
func tileRow(matrix reg.Register, number operand.Mem) operand.Mem {
	offset := build.GP64()
	build.MOVWQZX(number, offset)
	build.SHLQ(operand.U8(rowShift), offset)
	return operand.Mem{Base: matrix, Index: offset, Scale: 1}
}

// widenInto adds sixteen int16 to two vectors of int32.
func widenInto(values reg.VecVirtual, totals []reg.VecVirtual) {
	wide := build.YMM()
	build.VPMOVSXWD(values.AsX(), wide)
	build.VPADDD(wide, totals[0], totals[0])
	build.VEXTRACTI128(operand.U8(1), values, wide.AsX())
	build.VPMOVSXWD(wide.AsX(), wide)
	build.VPADDD(wide, totals[1], totals[1])
}

// addScaled adds the scale parameter times a tile of int32 to a tile of floats.
func addScaled(totals []reg.VecVirtual, to reg.Register) {
	parameter, _ := build.Param("scale").Resolve() // fails only for a parameter that is not a scalar
	scale := broadcast(parameter.Addr)
	for i, total := range totals {
		build.VCVTDQ2PS(total, total)
		build.VFMADD213PS(vector(to, i), scale, total)
		build.VMOVUPS(total, vector(to, i))
	}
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

func accumulate() {
	build.TEXT("accumulateAVX2", build.NOSPLIT, "func(sums, matrix []int16, rows []uint16, lengths []uint8)")
	sums, matrix, rows := base("sums"), base("matrix"), base("rows")
	each("lengths", 1, func(length operand.Mem) {
		totals, left := zeroes(intVectors), build.GP64()
		build.MOVBQZX(length, left)
		build.Label("row")
		row := tileRow(matrix, operand.Mem{Base: rows})
		for i, total := range totals {
			build.VPADDW(row.Offset(i*vectorBytes), total, total)
		}
		build.ADDQ(operand.U8(2), rows)
		build.DECQ(left)
		build.JNZ(operand.LabelRef("row"))
		for i, total := range totals {
			build.VMOVDQU(total, vector(sums, i))
		}
		build.ADDQ(operand.U32(1<<rowShift), sums)
	})
	end()
}

func forward() {
	build.TEXT("forwardAVX2", build.NOSPLIT, "func(outputs []float32, sums, weights []int16)")
	sums, weights := base("sums"), base("weights")
	zero, one := zeroes(1)[0], constant(hiddenOne<<16|hiddenOne)
	each("outputs", 4, func(output operand.Mem) {
		total := zeroes(1)[0]
		for i := range intVectors {
			clipped, product := clip(vector(sums, i), zero, one), build.YMM()
			build.VPSLLW(operand.U8(7), clipped, product)
			build.VPMULHRSW(vector(weights, i), product, product)
			build.VPMADDWD(clipped, product, product)
			build.VPADDD(product, total, total)
		}
		low, high := total.AsX(), build.XMM()
		build.VEXTRACTI128(operand.U8(1), total, high)
		build.VPADDD(high, low, low)
		for _, order := range []operand.U8{0x4e, 0xb1} {
			build.VPSHUFD(order, low, high)
			build.VPADDD(high, low, low)
		}
		build.VCVTDQ2PS(low, low)
		build.VADDSS(output, low, low)
		build.VMOVSS(low, output)
		build.ADDQ(operand.U32(1<<rowShift), sums)
	})
	end()
}

func backward() {
	build.TEXT("backwardAVX2", build.NOSPLIT, "func(slopes, sums, weights []int16, gradient []float32, scale float32)")
	sums, weights := base("sums"), base("weights")
	zero, one, totals := zeroes(1)[0], constant(hiddenOne<<16|hiddenOne), zeroes(tile)
	each("slopes", 2, func(element operand.Mem) {
		slope := build.YMM()
		build.VPBROADCASTW(element, slope)
		for i := range intVectors {
			clipped, unclipped, scaled := clip(vector(sums, i), zero, one), build.YMM(), build.YMM()
			build.VPCMPGTW(clipped, one, unclipped)
			build.VPSLLW(operand.U8(7), clipped, clipped)
			build.VPMULHRSW(slope, clipped, scaled)
			build.VPMULHRSW(scaled, clipped, clipped)
			build.VPMULHRSW(vector(weights, i), scaled, scaled)
			build.VPAND(unclipped, scaled, scaled)
			build.VMOVDQU(scaled, vector(sums, i))
			widenInto(clipped, totals[2*i:])
		}
		build.ADDQ(operand.U32(1<<rowShift), sums)
	})
	addScaled(totals, base("gradient"))
	end()
}

func gather() {
	// A rowList is two int32: the offset, then the length.
	build.TEXT("gatherAVX2", build.NOSPLIT, "func(gradient []float32, matrix []int16, rows []uint16, lists []struct{offset, length int32}, scale float32)")
	gradient, matrix, rows := base("gradient"), base("matrix"), base("rows")
	each("lists", 8, func(list operand.Mem) {
		totals, to, left := zeroes(tile), build.GP64(), build.GP64()
		build.MOVLQSX(list, to)
		build.LEAQ(operand.Mem{Base: gradient, Index: to, Scale: 4}, to)
		for i := 0; i < tile; i += 2 {
			build.PREFETCHT0(vector(to, i))
		}
		build.MOVLQSX(list.Offset(4), left)
		build.Label("group")
		group := [intVectors]reg.VecVirtual{build.YMM(), build.YMM(), build.YMM(), build.YMM()}
		for j := range rowGroup {
			row := tileRow(matrix, operand.Mem{Base: rows, Disp: 2 * j})
			for i, sum := range group {
				if j == 0 {
					build.VMOVDQU(row.Offset(i*vectorBytes), sum)
				} else {
					build.VPADDSW(row.Offset(i*vectorBytes), sum, sum)
				}
			}
		}
		for i, sum := range group {
			widenInto(sum, totals[2*i:])
		}
		build.ADDQ(operand.U8(2*rowGroup), rows)
		build.SUBQ(operand.U8(rowGroup), left)
		build.JNZ(operand.LabelRef("group"))
		addScaled(totals, to)
	})
	end()
}

func quantise() {
	build.TEXT("quantiseAVX2", build.NOSPLIT, "func(to []int16, values []float32, stride int)")
	to, values, stride := base("to"), base("values"), build.Load(build.Param("stride"), build.GP64())
	one, low, high := constant(math.Float32bits(hiddenOne)), constant(math.Float32bits(-maxHidden)), constant(math.Float32bits(maxHidden))
	steps("values", tile, func(at address) {
		for i := range intVectors {
			pair := [2]reg.VecVirtual{build.YMM(), build.YMM()}
			for j, value := range pair {
				build.VMULPS(at(values, 2*i+j), one, value)
				build.VMAXPS(low, value, value)
				build.VMINPS(high, value, value)
				build.VCVTPS2DQ(value, value)
			}
			build.VPACKSSDW(pair[1], pair[0], pair[0])
			build.VPERMQ(operand.U8(0xd8), pair[0], pair[0]) // packing interleaves the two halves
			build.VMOVDQU(pair[0], vector(to, i))
		}
		build.LEAQ(operand.Mem{Base: to, Index: stride, Scale: 2}, to)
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
