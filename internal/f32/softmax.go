package f32

import (
	"math"
	"slices"
)

// leastExponent is where exp is cut to zero, at about tiny.
const leastExponent = -27

// Softmax sets dst to the probabilities that the logits stand for, and returns
// log Σ exp(logits), so that log dst[i] = logits[i] − logSum. The slices may
// be the same, and must not be empty.
func Softmax(dst, logits []float32) (logSum float32) {
	mustMatch(dst, logits)
	var peak, sum float32
	if vectorised {
		peak = peakSIMD(logits)
		sum = expSIMD(dst, logits, peak)
	} else {
		peak = slices.Max(logits)
		sum = expGo(dst, logits, peak)
	}
	Affine(dst, dst, 1/sum, 0)
	return peak + float32(math.Log(float64(sum)))
}

// expGo sets dst = exp(x − peak), where no x is above peak, and returns its sum.
func expGo(dst, x []float32, peak float32) (sum float32) {
	for i, v := range x {
		if v-peak < leastExponent {
			dst[i] = 0
			continue
		}
		dst[i] = float32(math.Exp(float64(v - peak)))
		sum += dst[i]
	}
	return sum
}
