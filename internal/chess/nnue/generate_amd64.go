//go:build avo

// This program writes the AVX2 and AVX-512 kernels. kernels.go says what each computes. Its build tag is not
// "ignore", because go mod tidy would then drop avo from go.mod.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	stepBytes = 128 // a WidthStep of int16
	hiddenOne = 255
)

// extension is an instruction set. The two differ only in the size of their vectors.
type extension struct {
	name        string
	vectorBytes int
	vector      func() reg.VecVirtual
	move, xor   func(...operand.Op)
}

var (
	avx2   = extension{"avx2", 32, build.YMM, func(ops ...operand.Op) { build.VMOVDQU(ops[0], ops[1]) }, func(ops ...operand.Op) { build.VPXOR(ops[0], ops[1], ops[2]) }}
	avx512 = extension{"avx512", 64, build.ZMM, build.VMOVDQU64, build.VPXORD}
)

// kernel emits a function with a body for each extension. The variable hasAVX512 chooses between them.
func kernel(name, signature string, body func(x extension)) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.CMPB(operand.NewDataAddr(operand.Symbol{Name: "·hasAVX512"}, 0), operand.U8(0))
	build.JNE(operand.LabelRef(avx512.name))
	for _, x := range []extension{avx2, avx512} {
		build.Label(x.name)
		body(x)
		build.VZEROUPPER()
		build.RET()
	}
}

func main() {
	build.ConstraintExpr("!purego")
	kernel("addSubSIMD", "func(to, from, add, sub *int16, width int)", func(x extension) { x.update("sub") })
	kernel("addSubSubSIMD", "func(to, from, add, sub, taken *int16, width int)", func(x extension) { x.update("sub", "taken") })
	kernel("sumSIMD", "func(to *int16, added, removed []*int16, width int)", extension.sum)
	kernel("outputSIMD", "func(ours, theirs, weights *int16, width int) int32", extension.output)
	build.Generate()
}

func load(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// steps emits a loop over the width. at addresses the step's i-th vector in a row.
func (x extension) steps(width reg.Register, body func(at func(row reg.Register, i int) operand.Mem)) {
	index := build.GP64()
	build.XORQ(index, index)
	build.Label(x.name + "Step")
	body(func(row reg.Register, i int) operand.Mem {
		return operand.Mem{Base: row, Index: index, Scale: 2, Disp: i * x.vectorBytes}
	})
	build.ADDQ(operand.U8(stepBytes/2), index)
	build.CMPQ(index, width)
	build.JB(operand.LabelRef(x.name + "Step"))
}

// vectors returns the vectors that hold one step.
func (x extension) vectors() []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, stepBytes/x.vectorBytes)
	for i := range vectors {
		vectors[i] = x.vector()
	}
	return vectors
}

func (x extension) zero(vectors ...reg.VecVirtual) []reg.VecVirtual {
	for _, vector := range vectors {
		x.xor(vector, vector, vector)
	}
	return vectors
}

func (x extension) update(subtracted ...string) {
	to, from, add := load("to"), load("from"), load("add")
	var subs []reg.Register
	for _, name := range subtracted {
		subs = append(subs, load(name))
	}
	x.steps(load("width"), func(at func(reg.Register, int) operand.Mem) {
		values := x.vectors()
		for i, value := range values {
			x.move(at(from, i), value)
			build.VPADDW(at(add, i), value, value)
			for _, sub := range subs {
				build.VPSUBW(at(sub, i), value, value)
			}
		}
		for i, value := range values {
			x.move(value, at(to, i))
		}
	})
}

func (x extension) sum() {
	to := load("to")
	x.steps(load("width"), func(at func(reg.Register, int) operand.Mem) {
		totals := x.zero(x.vectors()...)
		apply := func(name string, instruction func(...operand.Op)) {
			rows := build.Load(build.Param(name).Base(), build.GP64())
			left, row := build.Load(build.Param(name).Len(), build.GP64()), build.GP64()
			label := x.name + "_" + name
			build.TESTQ(left, left)
			build.JZ(operand.LabelRef(label + "Done"))
			build.Label(label + "Row")
			build.MOVQ(operand.Mem{Base: rows, Index: left, Scale: 8, Disp: -8}, row)
			for i, total := range totals {
				instruction(at(row, i), total, total)
			}
			build.DECQ(left)
			build.JNZ(operand.LabelRef(label + "Row"))
			build.Label(label + "Done")
		}
		apply("added", build.VPADDW)
		apply("removed", build.VPSUBW)
		for i, total := range totals {
			x.move(total, at(to, i))
		}
	})
}

// output computes (clipped × weight) × clipped, whose first product fits 16 bits.
func (x extension) output() {
	ours, theirs, ourWeights, width := load("ours"), load("theirs"), load("weights"), load("width")
	theirWeights, scalar := build.GP64(), build.GP32()
	build.LEAQ(operand.Mem{Base: ourWeights, Index: width, Scale: 2}, theirWeights)
	floor, one := x.zero(x.vector())[0], x.vector()
	build.MOVL(operand.U32(hiddenOne), scalar)
	build.VMOVD(scalar, one.AsX())
	build.VPBROADCASTW(one.AsX(), one)
	totals := x.zero(x.vectors()...)
	x.steps(width, func(at func(reg.Register, int) operand.Mem) {
		for _, side := range [][2]reg.Register{{ours, ourWeights}, {theirs, theirWeights}} {
			for i, total := range totals {
				clipped, product := x.vector(), x.vector()
				build.VPMAXSW(at(side[0], i), floor, clipped)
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
	if x.name == avx512.name {
		upper := build.YMM()
		build.VEXTRACTI64X4(operand.U8(1), totals[0], upper)
		build.VPADDD(upper, totals[0].AsY(), totals[0].AsY())
	}
	low, high := totals[0].AsX(), build.XMM()
	build.VEXTRACTI128(operand.U8(1), totals[0].AsY(), high)
	build.VPADDD(high, low, low)
	for _, order := range []operand.U8{0x4e, 0xb1} {
		build.VPSHUFD(order, low, high)
		build.VPADDD(high, low, low)
	}
	build.VMOVD(low, scalar)
	build.Store(scalar, build.ReturnIndex(0))
}
