//go:build !purego

#include "textflag.h"

// The NEON kernels. kernels.go says what each computes.

// Instructions that Go's assembler lacks, on eight signed 16-bit lanes. They
// take register numbers, destination last.
#define SMAX(m, n, d) WORD $(0x4e606400 | (m)<<16 | (n)<<5 | (d))
#define SMIN(m, n, d) WORD $(0x4e606c00 | (m)<<16 | (n)<<5 | (d))
#define MUL16(m, n, d) WORD $(0x4e609c00 | (m)<<16 | (n)<<5 | (d))
#define SMLAL(m, n, d) WORD $(0x0e608000 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2(m, n, d) WORD $(0x4e608000 | (m)<<16 | (n)<<5 | (d))

// APPLY adds or subtracts the row's next 32 values, in V0 to V3.
#define APPLY(op, row) \
	VLD1.P 64(row), [V4.H8, V5.H8, V6.H8, V7.H8]; \
	op     V4.H8, V0.H8, V0.H8;                   \
	op     V5.H8, V1.H8, V1.H8;                   \
	op     V6.H8, V2.H8, V2.H8;                   \
	op     V7.H8, V3.H8, V3.H8

// WEIGH adds (clipped × weight) × clipped to two totals. V30 is 0 and V31 is 255.
#define WEIGH(value, weight, low, high) \
	SMAX(30, value, value);       \
	SMIN(31, value, value);       \
	MUL16(value, weight, weight); \
	SMLAL(value, weight, low);    \
	SMLAL2(value, weight, high)

#define WEIGH32(values, weights) \
	VLD1.P 64(values), [V0.H8, V1.H8, V2.H8, V3.H8];  \
	VLD1.P 64(weights), [V4.H8, V5.H8, V6.H8, V7.H8]; \
	WEIGH(0, 4, 16, 17);                              \
	WEIGH(1, 5, 18, 19);                              \
	WEIGH(2, 6, 16, 17);                              \
	WEIGH(3, 7, 18, 19)

// func addSubSIMD(to, from, add, sub *int16, width int)
TEXT ·addSubSIMD(SB), NOSPLIT, $0-40
	MOVD to+0(FP), R0
	MOVD from+8(FP), R1
	MOVD add+16(FP), R2
	MOVD sub+24(FP), R3
	MOVD width+32(FP), R5

step:
	VLD1.P 64(R1), [V0.H8, V1.H8, V2.H8, V3.H8]
	APPLY(VADD, R2)
	APPLY(VSUB, R3)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	SUBS   $32, R5
	BGT    step
	RET

// func addSubSubSIMD(to, from, add, sub, taken *int16, width int)
TEXT ·addSubSubSIMD(SB), NOSPLIT, $0-48
	MOVD to+0(FP), R0
	MOVD from+8(FP), R1
	MOVD add+16(FP), R2
	MOVD sub+24(FP), R3
	MOVD taken+32(FP), R4
	MOVD width+40(FP), R5

step:
	VLD1.P 64(R1), [V0.H8, V1.H8, V2.H8, V3.H8]
	APPLY(VADD, R2)
	APPLY(VSUB, R3)
	APPLY(VSUB, R4)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	SUBS   $32, R5
	BGT    step
	RET

// func sumSIMD(to *int16, added, removed []*int16, width int)
TEXT ·sumSIMD(SB), NOSPLIT, $0-64
	MOVD to+0(FP), R0
	MOVD width+56(FP), R5
	MOVD $0, R6           // the step's offset in bytes

step:
	MOVD added_base+8(FP), R1
	MOVD added_len+16(FP), R2
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	VEOR V2.B16, V2.B16, V2.B16
	VEOR V3.B16, V3.B16, V3.B16

add:
	MOVD.P 8(R1), R3
	ADD    R6, R3
	APPLY(VADD, R3)
	SUBS   $1, R2
	BGT    add
	MOVD   removed_base+32(FP), R1
	MOVD   removed_len+40(FP), R2
	CBZ    R2, store

remove:
	MOVD.P 8(R1), R3
	ADD    R6, R3
	APPLY(VSUB, R3)
	SUBS   $1, R2
	BGT    remove

store:
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	ADD    $64, R6
	SUBS   $32, R5
	BGT    step
	RET

// func outputSIMD(ours, theirs, weights *int16, width int) int32
TEXT ·outputSIMD(SB), NOSPLIT, $0-36
	MOVD ours+0(FP), R0
	MOVD theirs+8(FP), R1
	MOVD weights+16(FP), R2
	MOVD width+24(FP), R5
	ADD  R5<<1, R2, R3
	MOVD $255, R4
	VDUP R4, V31.H8
	VEOR V30.B16, V30.B16, V30.B16
	VEOR V16.B16, V16.B16, V16.B16
	VEOR V17.B16, V17.B16, V17.B16
	VEOR V18.B16, V18.B16, V18.B16
	VEOR V19.B16, V19.B16, V19.B16

step:
	WEIGH32(R0, R2)
	WEIGH32(R1, R3)
	SUBS  $32, R5
	BGT   step
	VADD  V17.S4, V16.S4, V16.S4
	VADD  V19.S4, V18.S4, V18.S4
	VADD  V18.S4, V16.S4, V16.S4
	VADDV V16.S4, V16
	VMOV  V16.S[0], R4
	MOVW  R4, ret+32(FP)
	RET
