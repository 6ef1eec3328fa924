package f32

// vectorised is never set here, so the functions below only satisfy the compiler.
var vectorised = false

var (
	dotSIMD        func(x, y []float32) float32
	affineSIMD     func(dst, x []float32, scale, shift float32)
	addProductSIMD func(dst, x, y []float32)
	approachSIMD   func(dst, goal []float32, fraction float32)
	gateSIMD       func(grad, output []float32)
	peakSIMD       func(x []float32) float32
	expSIMD        func(dst, x []float32, peak float32) float32
)

func adamSIMD(params, grads, mean, square []float32, s *AdamStep) {
	adamGo(params, grads, mean, square, s)
}

func quantileSIMD(grad, estimates, levels, targets, weights []float32, h *penalty) float32 {
	return quantileGo(grad, estimates, levels, targets, weights, h)
}
