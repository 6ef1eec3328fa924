//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define LOAD4(p, v)  VLD1.P 16(p), [v.S4]
#define STORE4(v, p) VST1.P [v.S4], 16(p)
#define LOAD1(p, v)  VLD1R.P 4(p), [v.S4]
#define STORE1(v, p) VST1.P v.S[0], 4(p)

// EACH runs BODY over R0 elements: four at a time, and then singly. BODY gets
// the load and the store to use, which advance their pointers. V31 marks the
// lanes that repeat a single element.
#define EACH(BODY) \
	ZERO(V31); \
four: \
	CMP $4, R0; BLT tail; BODY(LOAD4, STORE4, four_inner); SUB $4, R0; JMP four; \
tail: \
	VCMEQ V31.S4, V31.S4, V31.S4; VMOV ZR, V31.S[0]; \
one: \
	CBZ R0, done; BODY(LOAD1, STORE1, one_inner); SUB $1, R0; JMP one; \
done:

// ACCUMULATE adds each element of register v to V30 once, and TOTAL leaves the sum in F30.
#define ACCUMULATE(v) BIC4(31, v, v); FADD4(v, 30, 30)
#define TOTAL         FADDP4(30, 30, 30); FADDP4(30, 30, 30)

// FLUSH clears the lanes of register v that are smaller than tiny, which V29 holds.
#define TINY     SPLAT($(1e-12), V29)
#define FLUSH(v) FACGT4(v, 29, 28); BIC4(28, v, v)

// TOWARD moves register v a fraction of the way to goal.
#define TOWARD(v, goal, fraction) FSUB4(v, goal, 28); FMLA4(fraction, 28, v)

#define DOT(LOAD, STORE, inner) LOAD(R1, V0); LOAD(R2, V1); FMUL4(1, 0, 0); ACCUMULATE(0)

TEXT ·dotSIMD(SB), NOSPLIT, $0-52
	MOVD x_len+8(FP), R0
	MOVD x_base+0(FP), R1
	MOVD y_base+24(FP), R2
	ZERO(V16); ZERO(V17); ZERO(V18); ZERO(V19)

sixteen:
	CMP    $16, R0
	BLT    rest
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R2), [V4.S4, V5.S4, V6.S4, V7.S4]
	FMLA4(0, 4, 16); FMLA4(1, 5, 17); FMLA4(2, 6, 18); FMLA4(3, 7, 19)
	SUB    $16, R0
	JMP    sixteen

rest:
	FADD4(16, 17, 17); FADD4(18, 19, 19); FADD4(17, 19, 30)
	EACH(DOT)
	TOTAL
	FMOVS F30, ret+48(FP)
	RET

#define AFFINE(LOAD, STORE, inner) LOAD(R2, V0); VMOV V17.B16, V1.B16; FMLA4(16, 0, 1); STORE(V1, R1)

TEXT ·affineSIMD(SB), NOSPLIT, $0-56
	MOVD dst_len+8(FP), R0
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	SPLAT(scale+48(FP), V16)
	SPLAT(shift+52(FP), V17)
	EACH(AFFINE)
	RET

#define ADD_SCALED(LOAD, STORE, inner) LOAD(R1, V0); LOAD(R2, V1); FMLA4(16, 1, 0); STORE(V0, R3)

TEXT ·addScaledSIMD(SB), NOSPLIT, $0-52
	MOVD dst_len+8(FP), R0
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD R1, R3
	SPLAT(scale+48(FP), V16)
	EACH(ADD_SCALED)
	RET

#define COPY_SIGN(LOAD, STORE, inner) LOAD(R2, V0); LOAD(R3, V1); VBIT V16.B16, V1.B16, V0.B16; STORE(V0, R1)

TEXT ·copySignSIMD(SB), NOSPLIT, $0-72
	MOVD dst_len+8(FP), R0
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD y_base+48(FP), R3
	ZERO(V16)
	FNEG4(16, 16)
	EACH(COPY_SIGN)
	RET

#define ADD_PRODUCT(LOAD, STORE, inner) LOAD(R1, V0); LOAD(R2, V1); LOAD(R3, V2); FMLA4(2, 1, 0); STORE(V0, R4)

TEXT ·addProductSIMD(SB), NOSPLIT, $0-72
	MOVD dst_len+8(FP), R0
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD y_base+48(FP), R3
	MOVD R1, R4
	EACH(ADD_PRODUCT)
	RET

#define APPROACH(LOAD, STORE, inner) LOAD(R1, V0); LOAD(R2, V1); TOWARD(0, 1, 16); FLUSH(0); STORE(V0, R3)

TEXT ·approachSIMD(SB), NOSPLIT, $0-52
	MOVD dst_len+8(FP), R0
	MOVD dst_base+0(FP), R1
	MOVD goal_base+24(FP), R2
	MOVD R1, R3
	SPLAT(fraction+48(FP), V16)
	TINY
	EACH(APPROACH)
	RET

#define GATE(LOAD, STORE, inner) LOAD(R1, V0); LOAD(R2, V1); FCMEQZ4(1, 1); BIC4(1, 0, 0); STORE(V0, R3)

TEXT ·gateSIMD(SB), NOSPLIT, $0-48
	MOVD grad_len+8(FP), R0
	MOVD grad_base+0(FP), R1
	MOVD output_base+24(FP), R2
	MOVD R1, R3
	EACH(GATE)
	RET

// V0 is the parameter, V1 its gradient, V2 the mean and V3 the square.
#define ADAM(LOAD, STORE, inner) \
	LOAD(R1, V0); LOAD(R2, V1); LOAD(R3, V2); LOAD(R4, V3); FLUSH(1); \
	TOWARD(2, 1, 16); FLUSH(2); STORE(V2, R6); \
	FMUL4(1, 1, 1); TOWARD(3, 1, 17); FMAX4(21, 3, 3); STORE(V3, R7); \
	FSQRT4(3, 3); FADD4(19, 3, 3); FDIV4(3, 2, 2); \
	FMUL4(20, 0, 0); FMLS4(18, 2, 0); FLUSH(0); STORE(V0, R5)

TEXT ·adamSIMD(SB), NOSPLIT, $0-104
	MOVD params_len+8(FP), R0
	MOVD params_base+0(FP), R1
	MOVD grads_base+24(FP), R2
	MOVD mean_base+48(FP), R3
	MOVD square_base+72(FP), R4
	MOVD R1, R5
	MOVD R3, R6
	MOVD R4, R7
	MOVD s+96(FP), R8
	SPLAT(AdamStep_MeanGain(R8), V16)
	SPLAT(AdamStep_SquareGain(R8), V17)
	SPLAT(AdamStep_Rate(R8), V18)
	SPLAT(AdamStep_Epsilon(R8), V19)
	SPLAT(AdamStep_Keep(R8), V20)
	SPLAT($(1e-30), V21) // leastSquare
	TINY
	EACH(ADAM)
	RET

// V0 holds the estimates, V1 their levels and V2 one less those, V3 their loss
// and V4 their gradient. For each target V5 is u, V6 the slope and V7 the force.
#define QUANTILE(LOAD, STORE, inner) \
	LOAD(R2, V0); LOAD(R3, V1); FSUB4(1, 20, 2); ZERO(V3); ZERO(V4); \
	MOVD R4, R7; MOVD R5, R8; MOVD R6, R9; \
inner: \
	LOAD1(R7, V5); LOAD1(R8, V8); FSUB4(0, 5, 5); \
	FMAX4(18, 5, 6); FMIN4(17, 6, 6); \
	FCMLTZ4(5, 7); VBSL V1.B16, V2.B16, V7.B16; FMUL4(8, 7, 7); FMUL4(6, 7, 7); \
	FSUB4(7, 4, 4); FMLS4(19, 6, 5); FMLA4(7, 5, 3); \
	SUB $1, R9; CBNZ R9, inner; \
	FMUL4(16, 4, 4); STORE(V4, R1); FMUL4(16, 3, 3); ACCUMULATE(3)

TEXT ·quantileSIMD(SB), NOSPLIT, $0-132
	MOVD grad_len+8(FP), R0
	MOVD grad_base+0(FP), R1
	MOVD estimates_base+24(FP), R2
	MOVD levels_base+48(FP), R3
	MOVD targets_base+72(FP), R4
	MOVD weights_base+96(FP), R5
	MOVD targets_len+80(FP), R6
	SPLAT(scale+124(FP), V16)
	SPLAT(kappa+120(FP), V17)
	FNEG4(17, 18)
	SPLAT($(0.5), V19)
	SPLAT($(1.0), V20)
	ZERO(V30)
	EACH(QUANTILE)
	TOTAL
	FMOVS F30, ret+128(FP)
	RET

// V0 holds the estimates, V1 their levels, and V3 and V4 the sums of the slopes and of their sizes.
#define PULL(LOAD, STORE, inner) \
	LOAD(R2, V0); LOAD(R3, V1); ZERO(V3); ZERO(V4); \
	MOVD R4, R7; MOVD R5, R8; MOVD R6, R9; \
inner: \
	LOAD1(R7, V5); LOAD1(R8, V8); FSUB4(0, 5, 5); FMAX4(18, 5, 5); FMIN4(17, 5, 5); \
	FMLA4(8, 5, 3); FABS4(5, 5); FMLA4(8, 5, 4); \
	SUB $1, R9; CBNZ R9, inner; \
	FSUB4(1, 19, 1); FMUL4(1, 4, 4); FMLS4(19, 3, 4); FMUL4(16, 4, 4); STORE(V4, R1)

TEXT ·pullSIMD(SB), NOSPLIT, $0-128
	MOVD grad_len+8(FP), R0
	MOVD grad_base+0(FP), R1
	MOVD estimates_base+24(FP), R2
	MOVD levels_base+48(FP), R3
	MOVD targets_base+72(FP), R4
	MOVD weights_base+96(FP), R5
	MOVD targets_len+80(FP), R6
	SPLAT(scale+124(FP), V16)
	SPLAT(kappa+120(FP), V17)
	FNEG4(17, 18)
	SPLAT($(0.5), V19)
	EACH(PULL)
	RET

#define PEAK(LOAD, STORE, inner) LOAD(R1, V0); FMAX4(0, 1, 1)

TEXT ·peakSIMD(SB), NOSPLIT, $0-28
	MOVD  x_len+8(FP), R0
	MOVD  x_base+0(FP), R1
	VLD1R (R1), [V1.S4]
	EACH(PEAK)
	FMAXV4(1, 1)
	FMOVS F1, ret+24(FP)
	RET

// HORNER sets the series in V3 to coefficient + r·V3.
#define HORNER(coefficient) VMOV coefficient.B16, V4.B16; FMLA4(0, 3, 4); VMOV V4.B16, V3.B16

// The argument is split into n·ln 2 + r, with n in V2 and r in V0, and 2ⁿ
// multiplies the Taylor series of exp(r). V1 marks the lanes cut to zero.
#define EXP(LOAD, STORE, inner) \
	LOAD(R2, V0); FSUB4(16, 0, 0); FCMGT4(0, 17, 1); BIC4(1, 0, 0); \
	FMUL4(18, 0, 2); FCVTNS4(2, 2); SCVTF4(2, 3); FMLS4(19, 3, 0); \
	VMOV V20.B16, V3.B16; HORNER(V21); HORNER(V22); HORNER(V23); HORNER(V24); HORNER(V25); HORNER(V25); \
	VSHL $23, V2.S4, V2.S4; VADD V2.S4, V3.S4, V3.S4; BIC4(1, 3, 3); \
	STORE(V3, R1); ACCUMULATE(3)

TEXT ·expSIMD(SB), NOSPLIT, $0-60
	MOVD dst_len+8(FP), R0
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	SPLAT(peak+48(FP), V16)
	SPLAT($(-27.0), V17)        // leastExponent
	SPLAT($(1.442695041), V18)  // 1/ln 2
	SPLAT($(0.6931471806), V19) // ln 2
	SPLAT($(0.00138888889), V20) // 1/6!, and so on
	SPLAT($(0.00833333333), V21)
	SPLAT($(0.0416666667), V22)
	SPLAT($(0.166666667), V23)
	SPLAT($(0.5), V24)
	SPLAT($(1.0), V25)
	ZERO(V30)
	EACH(EXP)
	TOTAL
	FMOVS F30, ret+56(FP)
	RET
