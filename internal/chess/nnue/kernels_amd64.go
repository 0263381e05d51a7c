//go:build !purego

package nnue

import "golang.org/x/sys/cpu"

var hasSIMD = cpu.X86.HasAVX2
