//go:build avo

package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file writes AVX-512 twins of the kernels that take most of the time. They need BW and VNNI.

const (
	wideBytes   = 64
	wideVectors = 2 // vectors of int16 in a tile
)

func wideZero() reg.VecVirtual {
	vector := build.ZMM()
	build.VPXORD(vector, vector, vector)
	return vector
}

func wideConstant(bits uint32) reg.VecVirtual {
	scalar, vector := build.GP32(), build.ZMM()
	build.MOVL(operand.U32(bits), scalar)
	build.VPBROADCASTD(scalar, vector)
	return vector
}

// wideTotals sums tiles of int16 in 32 bits. It keeps even and odd columns apart, so that one
// instruction widens and adds.
type wideTotals struct {
	picks, orders [2]reg.VecVirtual
	sums          [wideVectors][2]reg.VecVirtual
}

// interleaving holds the indices that merge even and odd columns: 0, 16, 1, 17 and so on.
var interleaving = func() operand.Mem {
	data := build.GLOBL("interleaving", build.RODATA|build.NOPTR)
	for i := range 32 {
		build.DATA(4*i, operand.U32(i/2+i%2*16))
	}
	return data
}()

func newWideTotals() *wideTotals {
	t := &wideTotals{picks: [2]reg.VecVirtual{wideConstant(1), wideConstant(1 << 16)}}
	for i := range t.orders {
		t.orders[i] = build.ZMM()
		build.VMOVDQU64(interleaving.Offset(i*wideBytes), t.orders[i])
	}
	return t
}

func (t *wideTotals) clear() {
	for i := range t.sums {
		t.sums[i] = [2]reg.VecVirtual{wideZero(), wideZero()}
	}
}

func (t *wideTotals) add(i int, values reg.VecVirtual) {
	for parity, sum := range t.sums[i] {
		build.VPDPWSSD(t.picks[parity], values, sum)
	}
}

// addScaled adds the scale parameter times the totals to a tile of floats.
func (t *wideTotals) addScaled(to reg.Register) {
	parameter, _ := build.Param("scale").Resolve() // fails only for a parameter that is not a scalar
	scale := build.ZMM()
	build.VBROADCASTSS(parameter.Addr, scale)
	for i, sums := range t.sums {
		for half, order := range t.orders {
			merged, at := build.ZMM(), operand.Mem{Base: to, Disp: (2*i + half) * wideBytes}
			build.VMOVDQA64(order, merged)
			build.VPERMI2D(sums[1], sums[0], merged)
			build.VCVTDQ2PS(merged, merged)
			build.VFMADD213PS(at, scale, merged)
			build.VMOVUPS(merged, at)
		}
	}
}

// wideAccumulate adds two rows in each step.
func wideAccumulate() {
	build.TEXT("accumulateAVX512", build.NOSPLIT, "func(sums, matrix []int16, rows []uint16, lengths []uint8)")
	sums, matrix, rows := base("sums"), base("matrix"), base("rows")
	each("lengths", 1, func(length operand.Mem) {
		totals, left := [wideVectors]reg.VecVirtual{wideZero(), wideZero()}, build.GP64()
		add := func(count int) {
			for j := range count {
				row := tileRow(matrix, operand.Mem{Base: rows, Disp: 2 * j})
				for i, total := range totals {
					build.VPADDW(row.Offset(i*wideBytes), total, total)
				}
			}
			build.ADDQ(operand.U8(2*count), rows)
		}
		build.MOVBQZX(length, left)
		build.SHRQ(operand.U8(1), left)
		build.JCC(operand.LabelRef("pair"))
		add(1)
		build.TESTQ(left, left)
		build.JZ(operand.LabelRef("store"))
		build.Label("pair")
		add(2)
		build.DECQ(left)
		build.JNZ(operand.LabelRef("pair"))
		build.Label("store")
		for i, total := range totals {
			build.VMOVDQU64(total, operand.Mem{Base: sums, Disp: i * wideBytes})
		}
		build.ADDQ(operand.U32(1<<rowShift), sums)
	})
	end()
}

func wideBackward() {
	build.TEXT("backwardAVX512", build.NOSPLIT, "func(slopes, sums, weights []int16, gradient []float32, scale float32)")
	sums, weights := base("sums"), base("weights")
	zero, one, totals := wideZero(), wideConstant(hiddenOne<<16|hiddenOne), newWideTotals()
	totals.clear()
	each("slopes", 2, func(element operand.Mem) {
		slope := build.ZMM()
		build.VPBROADCASTW(element, slope)
		for i := range wideVectors {
			clipped, scaled, unclipped, at := build.ZMM(), build.ZMM(), build.K(), operand.Mem{Base: sums, Disp: i * wideBytes}
			build.VPMAXSW(at, zero, clipped)
			build.VPMINSW(one, clipped, clipped)
			build.VPCMPGTW(clipped, one, unclipped)
			build.VPSLLW(operand.U8(7), clipped, clipped)
			build.VPMULHRSW(slope, clipped, scaled)
			build.VPMULHRSW(scaled, clipped, clipped)
			build.VPMULHRSW_Z(operand.Mem{Base: weights, Disp: i * wideBytes}, scaled, unclipped, scaled)
			build.VMOVDQU64(scaled, at)
			totals.add(i, clipped)
		}
		build.ADDQ(operand.U32(1<<rowShift), sums)
	})
	totals.addScaled(base("gradient"))
	end()
}

func wideGather() {
	build.TEXT("gatherAVX512", build.NOSPLIT, "func(gradient []float32, matrix []int16, rows []uint16, lists []struct{offset, length int32}, scale float32)")
	gradient, matrix, rows, totals := base("gradient"), base("matrix"), base("rows"), newWideTotals()
	each("lists", 8, func(list operand.Mem) {
		to, left := build.GP64(), build.GP64()
		totals.clear()
		build.MOVLQSX(list, to)
		build.LEAQ(operand.Mem{Base: gradient, Index: to, Scale: 4}, to)
		for i := range 2 * wideVectors {
			build.PREFETCHT0(operand.Mem{Base: to, Disp: i * wideBytes})
		}
		build.MOVLQSX(list.Offset(4), left)
		build.Label("group")
		group := [wideVectors]reg.VecVirtual{build.ZMM(), build.ZMM()}
		for j := range rowGroup {
			row := tileRow(matrix, operand.Mem{Base: rows, Disp: 2 * j})
			for i, sum := range group {
				if j == 0 {
					build.VMOVDQU64(row.Offset(i*wideBytes), sum)
				} else {
					build.VPADDSW(row.Offset(i*wideBytes), sum, sum)
				}
			}
		}
		for i, sum := range group {
			totals.add(i, sum)
		}
		build.ADDQ(operand.U8(2*rowGroup), rows)
		build.SUBQ(operand.U8(rowGroup), left)
		build.JNZ(operand.LabelRef("group"))
		totals.addScaled(to)
	})
	end()
}
