package f32

import "math"

// leastSquare keeps the second moment of an idle parameter from decaying into
// denormals. Its root is far below any useful epsilon.
const leastSquare = 1e-30

// AdamStep holds the coefficients of one AdamW step, with the corrections for
// the moments' bias already folded into Rate and Epsilon.
type AdamStep struct {
	MeanGain   float32 // 1 − β₁
	SquareGain float32 // 1 − β₂
	Rate       float32
	Epsilon    float32
	Keep       float32 // the share of a parameter that decay leaves
}

// Apply moves the moments toward grads and their squares, and then sets
// params = Keep·params − Rate·mean/(√square + Epsilon).
func (s *AdamStep) Apply(params, grads, mean, square []float32) {
	mustMatch(params, grads)
	mustMatch(params, mean)
	mustMatch(params, square)
	if vectorised {
		adamSIMD(params, grads, mean, square, s)
		return
	}
	adamGo(params, grads, mean, square, s)
}

func adamGo(params, grads, mean, square []float32, s *AdamStep) {
	for i, g := range grads {
		g = flush(g)
		mean[i] = flush(mean[i] + s.MeanGain*(g-mean[i]))
		square[i] = max(square[i]+s.SquareGain*(g*g-square[i]), leastSquare)
		root := float32(math.Sqrt(float64(square[i])))
		params[i] = flush(s.Keep*params[i] - s.Rate*(mean[i]/(root+s.Epsilon)))
	}
}
