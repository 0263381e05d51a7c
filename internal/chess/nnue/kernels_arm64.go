//go:build !purego

package nnue

// Every arm64 processor has NEON.
const hasSIMD = true
