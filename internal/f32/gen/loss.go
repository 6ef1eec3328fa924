package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// quantile holds a vector of estimates against one target at a time.
func quantile() {
	begin("quantileSIMD")
	grad, estimates, levels := base("grad"), base("estimates"), base("levels")
	h := Dereference(Param("h"))
	steepness, rounding := scalar(h.Field("steepness")), scalar(h.Field("rounding"))
	limit, negativeLimit, total := scalar(h.Field("limit")), zero(), zero()
	VSUBPS(limit, negativeLimit, negativeLimit)
	along("grad").each(func(c cursor) {
		estimate, above, below := c.load(estimates), c.load(levels), constant(1)
		VSUBPS(above, below, below)
		loss, gradient := zero(), zero()
		target, weight := base("targets"), base("weights")
		repeat(length("targets"), c.name+"_target", func() {
			u, slope, force := broadcast(Mem{Base: target}), YMM(), YMM()
			VSUBPS(estimate, u, u)
			VMULPS(steepness, u, slope)
			raise(slope, negativeLimit)
			VMINPS(slope, limit, slope)
			VBLENDVPS(u, below, above, force)
			VMULPS(broadcast(Mem{Base: weight}), force, force)
			VMULPS(slope, force, force)
			VSUBPS(force, gradient, gradient)
			VFNMADD231PS(rounding, slope, u)
			VFMADD231PS(force, u, loss)
			ADDQ(U8(floatBytes), target)
			ADDQ(U8(floatBytes), weight)
		})
		c.store(gradient, grad)
		c.accumulate(loss, total)
	})
	returnFolded(VADDPS, total)
}

func peak() {
	begin("peakSIMD")
	x := base("x")
	best := constant(float32(math.Inf(-1)))
	along("x").each(func(c cursor) {
		v := c.load(x)
		if c.mask != nil {
			VBLENDVPS(c.mask, v, best, v)
		}
		VMAXPS(v, best, best)
	})
	returnFolded(VMAXPS, best)
}

// exp splits its argument into n·ln 2 + r with |r| ≤ ½ ln 2, and multiplies 2ⁿ
// by the Taylor series of exp(r), whose seventh term is at float32's precision.
func exp() {
	begin("expSIMD")
	dst, x := base("dst"), base("x")
	top, least, sum := scalar(Param("peak")), constant(-27), zero()
	along("dst").each(func(c cursor) {
		r, keep, n, whole := c.load(x), YMM(), YMM(), YMM()
		VSUBPS(top, r, r)
		VCMPPS(notLess, least, r, keep)
		VANDPS(keep, r, r)
		VMULPS(constant(math.Log2E), r, n)
		VCVTPS2DQ(n, n)
		VCVTDQ2PS(n, whole)
		VFNMADD231PS(constant(math.Ln2), whole, r)

		series := constant(1.0 / 720)
		for _, factorial := range []float32{120, 24, 6, 2, 1, 1} {
			VFMADD213PS(constant(1/factorial), r, series)
		}
		VPSLLD(U8(23), n, n)
		VPADDD(n, series, series)
		VANDPS(keep, series, series)
		c.store(series, dst)
		c.accumulate(series, sum)
	})
	returnFolded(VADDPS, sum)
}
