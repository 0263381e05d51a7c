// Package train fits a network to training data that it streams from disk. It has the optimiser,
// the learning rate schedule, checkpoints, and the kernels of the forward and backward passes.
package train

//go:generate go run generate_avx2.go generate_avx512.go -out kernels_amd64.s
