// Package nnue evaluates chess positions with an efficiently updated network.
// It owns the network's shape, its file, the embedded default and the integer
// kernels, in assembly and in plain Go.
package nnue

//go:generate go run generate_avx2.go -out kernels_amd64.s
