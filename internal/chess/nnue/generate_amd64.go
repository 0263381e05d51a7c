//go:build avo

// This program writes the AVX2 kernels. kernels.go says what each computes. Its build tag is not
// "ignore", because go mod tidy would then drop avo from go.mod.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorBytes = 32
	unroll      = 4 // vectors in a WidthStep
	hiddenOne   = 255
)

func main() {
	build.ConstraintExpr("!purego")
	update("addSubSIMD", "func(to, from, add, sub *int16, width int)", "sub")
	update("addSubSubSIMD", "func(to, from, add, sub, taken *int16, width int)", "sub", "taken")
	sum()
	output()
	build.Generate()
}

func load(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// steps emits a loop over the width. at addresses the step's i-th vector in a row.
func steps(width reg.Register, body func(at func(row reg.Register, i int) operand.Mem)) {
	index := build.GP64()
	build.XORQ(index, index)
	build.Label("step")
	body(func(row reg.Register, i int) operand.Mem {
		return operand.Mem{Base: row, Index: index, Scale: 2, Disp: i * vectorBytes}
	})
	build.ADDQ(operand.U8(unroll*vectorBytes/2), index)
	build.CMPQ(index, width)
	build.JB(operand.LabelRef("step"))
}

func zeroes() (vectors [unroll]reg.VecVirtual) {
	for i := range vectors {
		vectors[i] = build.YMM()
		build.VPXOR(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func update(name, signature string, subtracted ...string) {
	build.TEXT(name, build.NOSPLIT, signature)
	to, from, add := load("to"), load("from"), load("add")
	var subs []reg.Register
	for _, name := range subtracted {
		subs = append(subs, load(name))
	}
	steps(load("width"), func(at func(reg.Register, int) operand.Mem) {
		var values [unroll]reg.VecVirtual
		for i := range values {
			values[i] = build.YMM()
			build.VMOVDQU(at(from, i), values[i])
			build.VPADDW(at(add, i), values[i], values[i])
			for _, sub := range subs {
				build.VPSUBW(at(sub, i), values[i], values[i])
			}
		}
		for i, value := range values {
			build.VMOVDQU(value, at(to, i))
		}
	})
	build.VZEROUPPER()
	build.RET()
}

func sum() {
	build.TEXT("sumSIMD", build.NOSPLIT, "func(to *int16, added, removed []*int16, width int)")
	to := load("to")
	steps(load("width"), func(at func(reg.Register, int) operand.Mem) {
		totals := zeroes()
		apply := func(name string, instruction func(...operand.Op)) {
			rows := build.Load(build.Param(name).Base(), build.GP64())
			left, row := build.Load(build.Param(name).Len(), build.GP64()), build.GP64()
			build.TESTQ(left, left)
			build.JZ(operand.LabelRef(name + "Done"))
			build.Label(name + "Row")
			build.MOVQ(operand.Mem{Base: rows, Index: left, Scale: 8, Disp: -8}, row)
			for i, total := range totals {
				instruction(at(row, i), total, total)
			}
			build.DECQ(left)
			build.JNZ(operand.LabelRef(name + "Row"))
			build.Label(name + "Done")
		}
		apply("added", build.VPADDW)
		apply("removed", build.VPSUBW)
		for i, total := range totals {
			build.VMOVDQU(total, at(to, i))
		}
	})
	build.VZEROUPPER()
	build.RET()
}

// output computes (clipped × weight) × clipped, whose first product fits 16 bits.
func output() {
	build.TEXT("outputSIMD", build.NOSPLIT, "func(ours, theirs, weights *int16, width int) int32")
	ours, theirs, ourWeights, width := load("ours"), load("theirs"), load("weights"), load("width")
	theirWeights, scalar := build.GP64(), build.GP32()
	build.LEAQ(operand.Mem{Base: ourWeights, Index: width, Scale: 2}, theirWeights)
	zero, one := build.YMM(), build.YMM()
	build.VPXOR(zero, zero, zero)
	build.MOVL(operand.U32(hiddenOne), scalar)
	build.VMOVD(scalar, one.AsX())
	build.VPBROADCASTW(one.AsX(), one)
	totals := zeroes()
	steps(width, func(at func(reg.Register, int) operand.Mem) {
		for _, side := range [][2]reg.Register{{ours, ourWeights}, {theirs, theirWeights}} {
			for i, total := range totals {
				clipped, product := build.YMM(), build.YMM()
				build.VPMAXSW(at(side[0], i), zero, clipped)
				build.VPMINSW(one, clipped, clipped)
				build.VPMULLW(at(side[1], i), clipped, product)
				build.VPMADDWD(clipped, product, product)
				build.VPADDD(product, total, total)
			}
		}
	})
	for _, total := range totals[1:] {
		build.VPADDD(total, totals[0], totals[0])
	}
	low, high := totals[0].AsX(), build.XMM()
	build.VEXTRACTI128(operand.U8(1), totals[0], high)
	build.VPADDD(high, low, low)
	for _, order := range []operand.U8{0x4e, 0xb1} {
		build.VPSHUFD(order, low, high)
		build.VPADDD(high, low, low)
	}
	build.VMOVD(low, scalar)
	build.Store(scalar, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}
