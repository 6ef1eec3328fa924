package f32

import "math"

// tiny is the size below which decaying values are set to zero. Left alone
// they would end as denormals, which many processors multiply a hundred times
// more slowly. The product of three values of this size is still normal.
const tiny = 1e-12

// Below this length a plain loop is faster than a masked vector. The scalar
// head passes single values many times a row.
const short = 4

// Dot returns Σ x[i]·y[i].
func Dot(x, y []float32) float32 {
	mustMatch(x, y)
	if vectorised && len(x) >= short {
		return dotSIMD(x, y)
	}
	return dotGo(x, y)
}

// Affine sets dst = scale·x + shift. The slices may be the same.
func Affine(dst, x []float32, scale, shift float32) {
	mustMatch(dst, x)
	if vectorised && len(x) >= short {
		affineSIMD(dst, x, scale, shift)
		return
	}
	affineGo(dst, x, scale, shift)
}

// AddScaled adds scale·x to dst.
func AddScaled(dst, x []float32, scale float32) {
	mustMatch(dst, x)
	if vectorised {
		addScaledSIMD(dst, x, scale)
		return
	}
	addScaledGo(dst, x, scale)
}

// CopySign sets dst to the sizes of x with the signs of y. The slices may be the same.
func CopySign(dst, x, y []float32) {
	mustMatch(dst, x)
	mustMatch(dst, y)
	if vectorised {
		copySignSIMD(dst, x, y)
		return
	}
	copySignGo(dst, x, y)
}

// AddProduct adds x[i]·y[i] to dst[i].
func AddProduct(dst, x, y []float32) {
	mustMatch(dst, x)
	mustMatch(dst, y)
	if vectorised {
		addProductSIMD(dst, x, y)
		return
	}
	addProductGo(dst, x, y)
}

// Approach moves dst the given fraction of the way to goal.
func Approach(dst, goal []float32, fraction float32) {
	mustMatch(dst, goal)
	if vectorised {
		approachSIMD(dst, goal, fraction)
		return
	}
	approachGo(dst, goal, fraction)
}

// Gate carries a gradient back through a ReLU: it clears grad wherever the
// ReLU's output was zero.
func Gate(grad, output []float32) {
	mustMatch(grad, output)
	if vectorised {
		gateSIMD(grad, output)
		return
	}
	gateGo(grad, output)
}

func dotGo(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func affineGo(dst, x []float32, scale, shift float32) {
	for i, v := range x {
		dst[i] = scale*v + shift
	}
}

func addScaledGo(dst, x []float32, scale float32) {
	for i, v := range x {
		dst[i] += scale * v
	}
}

func copySignGo(dst, x, y []float32) {
	for i, v := range x {
		dst[i] = float32(math.Copysign(float64(v), float64(y[i])))
	}
}

func addProductGo(dst, x, y []float32) {
	for i, v := range x {
		dst[i] += v * y[i]
	}
}

func approachGo(dst, goal []float32, fraction float32) {
	for i, v := range dst {
		dst[i] = flush(v + fraction*(goal[i]-v))
	}
}

func gateGo(grad, output []float32) {
	for i, v := range output {
		if v == 0 {
			grad[i] = 0
		}
	}
}

func flush(v float32) float32 {
	if -tiny < v && v < tiny {
		return 0
	}
	return v
}

// mustMatch stands in for the bounds checks that assembly lacks.
func mustMatch(x, y []float32) {
	if len(x) != len(y) {
		panic("f32: slices differ in length")
	}
}
