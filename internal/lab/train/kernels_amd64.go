//go:build !purego

package train

import "golang.org/x/sys/cpu"

// supported returns the kernels that this processor runs, slowest first.
func supported() []*kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []*kernels{&plain}
	}
	avx2 := kernels{accumulateAVX2, forwardAVX2, backwardAVX2, gatherAVX2, sumRowsAVX2, addToRowsAVX2, quantiseAVX2, adamAVX2}
	if !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512VNNI {
		return []*kernels{&plain, &avx2}
	}
	avx512 := avx2
	avx512.accumulate, avx512.backward, avx512.gather = accumulateAVX512, backwardAVX512, gatherAVX512
	return []*kernels{&plain, &avx2, &avx512}
}

func accumulateAVX2(sums, matrix []int16, rows []uint16, lengths []uint8)
func forwardAVX2(outputs []float32, sums, weights []int16)
func backwardAVX2(slopes, sums, weights []int16, gradient []float32, scale float32)
func gatherAVX2(gradient []float32, matrix []int16, rows []uint16, lists []rowList, scale float32)
func sumRowsAVX2(to, matrix []float32, rows []int32)
func addToRowsAVX2(values, matrix []float32, rows []int32)
func quantiseAVX2(to []int16, values []float32, stride int)
func adamAVX2(weights, gradient, mean, square []float32, step *adamStep)

func accumulateAVX512(sums, matrix []int16, rows []uint16, lengths []uint8)
func backwardAVX512(slopes, sums, weights []int16, gradient []float32, scale float32)
func gatherAVX512(gradient []float32, matrix []int16, rows []uint16, lists []rowList, scale float32)
