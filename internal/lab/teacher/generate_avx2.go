//go:build avo

// This program writes the AVX2 kernels. kernels.go says what each computes.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

func main() {
	build.ConstraintExpr("!purego")
	multiplyHalves()
	addProducts()
	build.Generate()
}

func slice(name string) (base, length reg.Register) {
	return build.Load(build.Param(name).Base(), build.GP64()), build.Load(build.Param(name).Len(), build.GP64())
}

// words fills a vector with an int16.
func words(value uint32) reg.VecVirtual {
	scalar, vector := build.GP32(), build.YMM()
	build.MOVL(operand.U32(value), scalar)
	build.VMOVD(scalar, vector.AsX())
	build.VPBROADCASTW(vector.AsX(), vector)
	return vector
}

func multiplyHalves() {
	build.TEXT("multiplyHalvesAVX2", build.NOSPLIT, "func(to []uint8, sums []int16)")
	to, length := slice("to")
	low, high, index := build.Load(build.Param("sums").Base(), build.GP64()), build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: low, Index: length, Scale: 2}, high)
	zero, top := words(0), words(127)
	build.XORQ(index, index)
	build.Label("step")
	var products [2]reg.VecVirtual
	for i := range products {
		factors := [2]reg.VecVirtual{build.YMM(), build.YMM()}
		for j, half := range []reg.Register{low, high} {
			build.VPMAXSW(operand.Mem{Base: half, Index: index, Scale: 2, Disp: i * vectorBytes}, zero, factors[j])
			build.VPMINSW(top, factors[j], factors[j])
		}
		products[i] = factors[0]
		build.VPMULLW(factors[1], factors[0], products[i])
		build.VPSRLW(operand.U8(7), products[i], products[i])
	}
	build.VPACKUSWB(products[1], products[0], products[0])
	build.VPERMQ(operand.U8(0xd8), products[0], products[0]) // packing interleaves the two halves
	build.VMOVDQU(products[0], operand.Mem{Base: to, Index: index, Scale: 1})
	build.ADDQ(operand.U8(vectorBytes), index)
	build.CMPQ(index, length)
	build.JB(operand.LabelRef("step"))
	build.VZEROUPPER()
	build.RET()
}

// addProducts does four rows at a time.
func addProducts() {
	build.TEXT("addProductsAVX2", build.NOSPLIT, "func(totals []int32, values []uint8, weights []int8)")
	totals, left := slice("totals")
	values, length := slice("values")
	weights, ones, index := build.Load(build.Param("weights").Base(), build.GP64()), words(1), build.GP64()
	build.Label("rows")
	var rows [4]reg.Register
	var sums [4]reg.VecVirtual
	for i := range rows {
		rows[i], sums[i] = build.GP64(), build.YMM()
		build.MOVQ(weights, rows[i])
		build.ADDQ(length, weights)
		build.VPXOR(sums[i], sums[i], sums[i])
	}
	build.XORQ(index, index)
	build.Label("step")
	value := build.YMM()
	build.VMOVDQU(operand.Mem{Base: values, Index: index, Scale: 1}, value)
	for i, row := range rows {
		product := build.YMM()
		build.VPMADDUBSW(operand.Mem{Base: row, Index: index, Scale: 1}, value, product)
		build.VPMADDWD(ones, product, product)
		build.VPADDD(product, sums[i], sums[i])
	}
	build.ADDQ(operand.U8(vectorBytes), index)
	build.CMPQ(index, length)
	build.JB(operand.LabelRef("step"))
	build.VPHADDD(sums[1], sums[0], sums[0])
	build.VPHADDD(sums[3], sums[2], sums[2])
	build.VPHADDD(sums[2], sums[0], sums[0])
	low, high := sums[0].AsX(), build.XMM()
	build.VEXTRACTI128(operand.U8(1), sums[0], high)
	build.VPADDD(high, low, low)
	build.VPADDD(operand.Mem{Base: totals}, low, low)
	build.VMOVDQU(low, operand.Mem{Base: totals})
	build.ADDQ(operand.U8(4*len(rows)), totals)
	build.SUBQ(operand.U8(len(rows)), left)
	build.JNZ(operand.LabelRef("rows"))
	build.VZEROUPPER()
	build.RET()
}
