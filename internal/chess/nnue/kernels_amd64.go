//go:build !purego

package nnue

import "golang.org/x/sys/cpu"

var hasSIMD = cpu.X86.HasAVX2

// hasAVX512 makes each kernel run its AVX-512 body instead of its AVX2 one. Only the assembly reads it.
var hasAVX512 = cpu.X86.HasAVX512 && cpu.X86.HasAVX512BW
