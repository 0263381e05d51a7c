// Package train fits a network to training data, in floating point, and
// quantises it. It owns the optimiser, the schedule, checkpoints and the float
// kernels.
package train

//go:generate go run generate_avx2.go -out kernels_amd64.s
