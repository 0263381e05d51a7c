// Package nnue evaluates chess positions with an efficiently updatable neural network (NNUE). It
// defines the network's shape and file format, embeds the default network, and has the integer
// kernels, in assembly and in plain Go.
package nnue

//go:generate go run generate_amd64.go -out kernels_amd64.s
