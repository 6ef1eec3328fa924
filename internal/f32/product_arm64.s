//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// The strip kernels keep their sums in V16–V31, a row of b in V0–V3, and a
// column of a in F4–F7. Strides are in bytes.
#define ARGS      R0
#define C         R1
#define START     R2
#define A         R3
#define B         R4
#define C_ROW     R5
#define START_ROW R6
#define A_ROW     R7
#define A_STEP    R8
#define B_ROW     R9
#define ROWS      R10
#define DEPTH     R11
#define A_OFFSET  R12

#define STRIDE(field, r) MOVD field(ARGS), r; LSL $2, r

#define BEGIN_STRIP \
	MOVD strip_c(ARGS), C; MOVD strip_start(ARGS), START; MOVD strip_a(ARGS), A; \
	STRIDE(strip_cRow, C_ROW); STRIDE(strip_startRow, START_ROW); STRIDE(strip_bRow, B_ROW); \
	STRIDE(strip_aRow, A_ROW); STRIDE(strip_aStep, A_STEP); \
	MOVD strip_rows(ARGS), ROWS; SPLAT(strip_floor(ARGS), V8)

#define BEGIN_TILE  MOVD strip_b(ARGS), B; MOVD strip_depth(ARGS), DEPTH; MOVD ZR, A_OFFSET
#define TAKE_ROW(r) MOVD A, r; ADD A_ROW, A
#define NEXT_STEP(loop) ADD A_STEP, A_OFFSET; SUB $1, DEPTH; CBNZ DEPTH, loop

// These work on the sums from register number s on: two vectors, or four.
#define ADD8(factor, s)  FMLA0(factor, 0, s); FMLA0(factor, 1, s+1)
#define ADD16(factor, s) ADD8(factor, s); FMLA0(factor, 2, s+2); FMLA0(factor, 3, s+3)
#define FLOOR8(s)        FMAX4(8, s, s); FMAX4(8, s+1, s+1)
#define FLOOR16(s)       FLOOR8(s); FLOOR8(s+2)

#define B_WIDE   [V0.S4, V1.S4, V2.S4, V3.S4]
#define SUMS16   [V16.S4, V17.S4, V18.S4, V19.S4]
#define SUMS20   [V20.S4, V21.S4, V22.S4, V23.S4]
#define SUMS24   [V24.S4, V25.S4, V26.S4, V27.S4]
#define SUMS28   [V28.S4, V29.S4, V30.S4, V31.S4]
#define B_HALF     [V0.S4, V1.S4]
#define HALF16   [V16.S4, V17.S4]
#define HALF20   [V20.S4, V21.S4]
#define HALF24   [V24.S4, V25.S4]
#define HALF28   [V28.S4, V29.S4]

// STRIP covers a strip with tiles of four rows, and then of one.
#define STRIP(ADD_ROW, FLOOR, column, sums16, sums20, sums24, sums28) \
	BEGIN_STRIP; \
four: \
	CMP $4, ROWS; BLT one; \
	BEGIN_TILE; TAKE_ROW(R13); TAKE_ROW(R14); TAKE_ROW(R15); TAKE_ROW(R19); \
	VLD1.P (START)(START_ROW), sums16; VLD1.P (START)(START_ROW), sums20; \
	VLD1.P (START)(START_ROW), sums24; VLD1.P (START)(START_ROW), sums28; \
four_step: \
	VLD1.P (B)(B_ROW), column; \
	FMOVS (R13)(A_OFFSET), F4; FMOVS (R14)(A_OFFSET), F5; FMOVS (R15)(A_OFFSET), F6; FMOVS (R19)(A_OFFSET), F7; \
	ADD_ROW(4, 16); ADD_ROW(5, 20); ADD_ROW(6, 24); ADD_ROW(7, 28); \
	NEXT_STEP(four_step); \
	FLOOR(16); FLOOR(20); FLOOR(24); FLOOR(28); \
	VST1.P sums16, (C)(C_ROW); VST1.P sums20, (C)(C_ROW); \
	VST1.P sums24, (C)(C_ROW); VST1.P sums28, (C)(C_ROW); \
	SUB $4, ROWS; JMP four; \
one: \
	CBZ ROWS, done; \
	BEGIN_TILE; TAKE_ROW(R13); \
	VLD1.P (START)(START_ROW), sums16; \
one_step: \
	VLD1.P (B)(B_ROW), column; FMOVS (R13)(A_OFFSET), F4; ADD_ROW(4, 16); \
	NEXT_STEP(one_step); \
	FLOOR(16); VST1.P sums16, (C)(C_ROW); \
	SUB $1, ROWS; JMP one; \
done: \
	RET

TEXT ·stripSIMD(SB), NOSPLIT, $0-8
	MOVD s+0(FP), ARGS
	STRIP(ADD16, FLOOR16, B_WIDE, SUMS16, SUMS20, SUMS24, SUMS28)

TEXT ·narrowSIMD(SB), NOSPLIT, $0-8
	MOVD s+0(FP), ARGS
	STRIP(ADD8, FLOOR8, B_HALF, HALF16, HALF20, HALF24, HALF28)

TEXT ·rowSIMD(SB), NOSPLIT, $0-8
	MOVD s+0(FP), ARGS
	BEGIN_STRIP
	BEGIN_TILE
	SUB    $192, B_ROW
	VLD1.P 64(START), SUMS16
	VLD1.P 64(START), SUMS20
	VLD1.P 64(START), SUMS24
	VLD1   (START), SUMS28

step:
	FMOVS  (A)(A_OFFSET), F4
	VLD1.P 64(B), B_WIDE; ADD16(4, 16)
	VLD1.P 64(B), B_WIDE; ADD16(4, 20)
	VLD1.P 64(B), B_WIDE; ADD16(4, 24)
	VLD1.P (B)(B_ROW), B_WIDE; ADD16(4, 28)
	NEXT_STEP(step)

	FLOOR16(16); VST1.P SUMS16, 64(C)
	FLOOR16(20); VST1.P SUMS20, 64(C)
	FLOOR16(24); VST1.P SUMS24, 64(C)
	FLOOR16(28); VST1 SUMS28, (C)
	RET

TEXT ·stageSIMD(SB), NOSPLIT, $0-32
	MOVD panel+0(FP), R0
	MOVD src+8(FP), R1
	MOVD srcRow+16(FP), R2
	MOVD depth+24(FP), R3
	LSL  $2, R2
	MOVD $(4*const_wideWidth), R5

row:
	VLD1.P (R1)(R2), B_WIDE
	VST1.P B_WIDE, (R0)(R5)
	SUB    $1, R3
	CBNZ   R3, row
	RET

// TURN loads a 4×4 block from the next four rows at R4, and leaves its columns in w, x, y and z.
#define TURN(w, x, y, z) \
	VLD1.P (R4)(R2), [V0.S4]; VLD1.P (R4)(R2), [V1.S4]; VLD1.P (R4)(R2), [V2.S4]; VLD1.P (R4)(R2), [V3.S4]; \
	VZIP1 V2.S4, V0.S4, V4.S4; VZIP1 V3.S4, V1.S4, V5.S4; VZIP2 V2.S4, V0.S4, V6.S4; VZIP2 V3.S4, V1.S4, V7.S4; \
	VZIP1 V5.S4, V4.S4, w.S4; VZIP2 V5.S4, V4.S4, x.S4; VZIP1 V7.S4, V6.S4, y.S4; VZIP2 V7.S4, V6.S4, z.S4

TEXT ·transposeSIMD(SB), NOSPLIT, $0-32
	MOVD panel+0(FP), R0
	MOVD src+8(FP), R1
	MOVD srcRow+16(FP), R2
	MOVD depth+24(FP), R3
	LSL  $2, R2
	MOVD $(4*const_wideWidth), R5

block:
	MOVD R1, R4
	TURN(V16, V20, V24, V28)
	TURN(V17, V21, V25, V29)
	VST1.P HALF16, (R0)(R5)
	VST1.P HALF20, (R0)(R5)
	VST1.P HALF24, (R0)(R5)
	VST1.P HALF28, (R0)(R5)
	ADD    $16, R1
	SUB    $4, R3
	CBNZ   R3, block
	RET

// A pick times V30, plus V31, gives the four bytes of its lane. Those of −1 are out of range, and read as zero.
#define PICK(picks, number, result) VMOV V31.B16, result.B16; MLA4(30, picks, number); VTBL result.B16, [V0.B16, V1.B16], result.B16

TEXT ·shuffleSIMD(SB), NOSPLIT, $0-64
	MOVD dst+0(FP), R0
	MOVD src+8(FP), R1
	MOVD dstRow+16(FP), R2
	MOVD srcRow+24(FP), R3
	MOVD rows+32(FP), R4
	MOVW $0x04040404, R5
	VDUP R5, V30.S4
	MOVW $0x03020100, R5
	VDUP R5, V31.S4

row:
	MOVD shuffles_base+40(FP), R5
	MOVD shuffles_len+48(FP), R6

shuffle:
	VLD1.P 32(R5), [V2.S4, V3.S4]
	LDP.P  16(R5), (R7, R8)
	ADD    R7<<2, R1, R7
	ADD    R8<<2, R0, R8
	VLD1   (R7), B_HALF
	PICK(2, 16, V16); PICK(3, 17, V17)
	VST1   HALF16, (R8)
	SUB    $1, R6
	CBNZ   R6, shuffle

	ADD  R2<<2, R0
	ADD  R3<<2, R1
	SUB  $1, R4
	CBNZ R4, row
	RET

#define CLEAR16(s) BIC4(s, s, s); BIC4(s+1, s+1, s+1); BIC4(s+2, s+2, s+2); BIC4(s+3, s+3, s+3)

// Sixteen chains hide a latency of four cycles on four units.
TEXT ·spinSIMD(SB), NOSPLIT, $0-16
	MOVD rounds+0(FP), R0
	CLEAR16(0); CLEAR16(16); CLEAR16(20); CLEAR16(24); CLEAR16(28)

round:
	ADD16(0, 16); ADD16(0, 20); ADD16(0, 24); ADD16(0, 28)
	SUB  $1, R0
	CBNZ R0, round
	MOVD $(2*4*16), R0
	MOVD R0, flops+8(FP)
	RET
