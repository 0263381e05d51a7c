//go:build !purego

package train

import "golang.org/x/sys/cpu"

func fastest() *kernels {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		return &kernels{sumRowsAVX2, addToRowsAVX2, forwardAVX2, backwardAVX2, adamAVX2}
	}
	return &plain
}

func sumRowsAVX2(to, matrix []float32, rows []int32)
func addToRowsAVX2(values, matrix []float32, rows []int32)
func forwardAVX2(sums, weights []float32) float32
func backwardAVX2(sums, weights, gradient []float32, slope float32)
func adamAVX2(weights, gradient, mean, square []float32, step *adamStep)
