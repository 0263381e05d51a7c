//go:build !purego

package teacher

import "golang.org/x/sys/cpu"

func fastest() *kernels {
	if cpu.X86.HasAVX2 {
		return &kernels{multiplyHalvesAVX2, addProductsAVX2}
	}
	return &plain
}

func multiplyHalvesAVX2(to []uint8, sums []int16)
func addProductsAVX2(totals []int32, values []uint8, weights []int8)
