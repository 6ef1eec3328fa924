package sizing

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Project moves weights to the nearest whose sizes are each within a ceiling, and
// together within a total. A weight of 0 stays 0.
func Project(weights []float64, ceiling, total float64) {
	cut := commonCut(weights, ceiling, total)
	for i, weight := range weights {
		if size := min(math.Abs(weight)-cut, ceiling); size > 0 {
			weights[i] = math.Copysign(size, weight)
		} else {
			weights[i] = 0
		}
	}
}

// commonCut is the least amount to take from every size so that, once each is capped,
// they sum to no more than total. The sum is piecewise linear in the amount, so
// Newton's method ends on the answer; bisection takes over where it overshoots.
func commonCut(weights []float64, ceiling, total float64) float64 {
	const rounding = 1e-13
	cut, low, high := 0.0, 0.0, floats.Norm(weights, math.Inf(1))
	for range 200 {
		excess, free := -total, 0.0
		for _, weight := range weights {
			if size := math.Abs(weight) - cut; size > ceiling {
				excess += ceiling
			} else if size > 0 {
				excess += size
				free++
			}
		}
		if excess > rounding {
			low = cut
		} else if high = cut; cut == 0 || excess >= -rounding {
			break
		}
		if cut += excess / free; !(low < cut && cut < high) {
			cut = (low + high) / 2
		}
	}
	return high
}
