//go:build !purego

package train

import "golang.org/x/sys/cpu"

func fastest() *kernels {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		return &kernels{accumulateAVX2, forwardAVX2, backwardAVX2, gatherAVX2, sumRowsAVX2, addToRowsAVX2, quantiseAVX2, adamAVX2}
	}
	return &plain
}

func accumulateAVX2(sums, matrix []int16, rows []uint16, lengths []uint8)
func forwardAVX2(outputs []float32, sums, weights []int16)
func backwardAVX2(slopes, sums, weights []int16, gradient []float32, scale float32)
func gatherAVX2(gradient []float32, matrix []int16, rows []uint16, lists []rowList, scale float32)
func sumRowsAVX2(to, matrix []float32, rows []int32)
func addToRowsAVX2(values, matrix []float32, rows []int32)
func quantiseAVX2(to []int16, values []float32, stride int)
func adamAVX2(weights, gradient, mean, square []float32, step *adamStep)
