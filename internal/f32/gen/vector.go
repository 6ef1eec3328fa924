package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func dot() {
	begin("dotSIMD")
	x, y, w := base("x"), base("y"), along("x")
	sums := []vector{zero(), zero(), zero(), zero()}
	w.by(len(sums)*lanes, func(c cursor) {
		for i, sum := range sums {
			v := YMM()
			VMOVUPS(c.at(x).Offset(i*vectorBytes), v)
			VFMADD231PS(c.at(y).Offset(i*vectorBytes), v, sum)
		}
	})
	w.each(func(c cursor) { VFMADD231PS(c.load(x), c.load(y), sums[0]) })
	VADDPS(sums[1], sums[0], sums[0])
	VADDPS(sums[3], sums[2], sums[2])
	VADDPS(sums[2], sums[0], sums[0])
	returnFolded(VADDPS, sums[0])
}

func affine() {
	begin("affineSIMD")
	dst, x := base("dst"), base("x")
	scale, shift := scalar(Param("scale")), scalar(Param("shift"))
	along("dst").each(func(c cursor) {
		v := c.load(x)
		VFMADD213PS(shift, scale, v)
		c.store(v, dst)
	})
	end()
}

func addScaled() {
	begin("addScaledSIMD")
	dst, x, scale := base("dst"), base("x"), scalar(Param("scale"))
	along("dst").inGroups(4, func(group []cursor) {
		for _, c := range group {
			v := c.load(dst)
			VFMADD231PS(c.load(x), scale, v)
			c.store(v, dst)
		}
	})
	end()
}

func copySign() {
	begin("copySignSIMD")
	dst, x, y, signBit := base("dst"), base("x"), base("y"), signBits()
	along("dst").each(func(c cursor) {
		size, sign := c.load(x), c.load(y)
		VANDNPS(size, signBit, size)
		VANDPS(sign, signBit, sign)
		VORPS(sign, size, size)
		c.store(size, dst)
	})
	end()
}

func addProduct() {
	begin("addProductSIMD")
	dst, x, y := base("dst"), base("x"), base("y")
	along("dst").each(func(c cursor) {
		v := c.load(dst)
		VFMADD231PS(c.load(x), c.load(y), v)
		c.store(v, dst)
	})
	end()
}

func approach() {
	begin("approachSIMD")
	dst, goal := base("dst"), base("goal")
	fraction, flush := scalar(Param("fraction")), flusher()
	along("dst").each(func(c cursor) {
		v := c.load(dst)
		moveToward(v, c.load(goal), fraction)
		flush(v)
		c.store(v, dst)
	})
	end()
}

func moveToward(v, goal, fraction vector) {
	gap := YMM()
	VSUBPS(v, goal, gap)
	VFMADD231PS(gap, fraction, v)
}

func gate() {
	begin("gateSIMD")
	grad, output, nought := base("grad"), base("output"), zero()
	along("grad").each(func(c cursor) {
		open := c.load(output)
		VCMPPS(notEqual, nought, open, open)
		VANDPS(c.load(grad), open, open)
		c.store(open, grad)
	})
	end()
}

func adam() {
	begin("adamSIMD")
	params, grads, means, squares := base("params"), base("grads"), base("mean"), base("square")
	step := Dereference(Param("s"))
	meanGain, squareGain := scalar(step.Field("MeanGain")), scalar(step.Field("SquareGain"))
	rate, epsilon, keep := scalar(step.Field("Rate")), scalar(step.Field("Epsilon")), scalar(step.Field("Keep"))
	floor, flush := constant(leastSquare), flusher()
	along("params").each(func(c cursor) {
		g, mean, square := c.load(grads), c.load(means), c.load(squares)
		flush(g)
		moveToward(mean, g, meanGain)
		flush(mean)
		c.store(mean, means)

		VMULPS(g, g, g)
		moveToward(square, g, squareGain)
		raise(square, floor)
		c.store(square, squares)

		move, param := YMM(), c.load(params)
		VSQRTPS(square, move)
		VADDPS(epsilon, move, move)
		VDIVPS(move, mean, move)
		VMULPS(keep, param, param)
		VFNMADD231PS(rate, move, param)
		flush(param)
		c.store(param, params)
	})
	end()
}
