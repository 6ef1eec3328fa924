package market

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Project moves weights to the nearest that the terms allow: each within Bounds,
// and gross exposure within Leverage. A weight of 0 stays 0.
func (t Terms) Project(weights []float64) {
	low, high := t.Bounds()
	for i, weight := range weights {
		if weight < 0 && low == 0 {
			weights[i] = 0
		}
	}
	cut := levy(weights, high, t.Leverage)
	for i, weight := range weights {
		if size := min(math.Abs(weight)-cut, high); size > 0 {
			weights[i] = math.Copysign(size, weight)
		} else {
			weights[i] = 0
		}
	}
}

// levy is the least amount to take from every size so that, once each is capped,
// they sum to no more than total. The sum is piecewise linear in the amount, so
// Newton's method ends on the answer; bisection takes over where it overshoots.
func levy(weights []float64, ceiling, total float64) float64 {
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

// Spread turns scores of 0 or more into long weights in proportion to them that
// sum to gross, or to as much as the terms allow. What the cap on one weight cuts
// off goes to the others.
func (t Terms) Spread(scores []float64, gross float64) {
	_, ceiling := t.Bounds()
	gross = min(gross, t.Leverage)
	scale := 0.0
	for {
		left, uncapped := gross, 0.0
		for _, score := range scores {
			if score*scale >= ceiling {
				left -= ceiling
			} else {
				uncapped += score
			}
		}
		if !(uncapped > 0 && left/uncapped > scale) {
			break
		}
		scale = left / uncapped
	}
	for i, score := range scores {
		scores[i] = min(score*scale, ceiling)
	}
}

// Gross is the sum of the sizes of the weights.
func Gross(weights []float64) float64 { return floats.Norm(weights, 1) }

// Rebalance returns the weights wanted, unless those held are near them: then it
// returns those held, trimmed where they have drifted past what the terms allow.
// Near is within the share band of the gross exposure wanted, summed over assets.
func (t Terms) Rebalance(held, wanted []float64, band float64) []float64 {
	if floats.Distance(held, wanted, 1) > band*Gross(wanted) {
		return slices.Clone(wanted)
	}
	kept := slices.Clone(held)
	t.Project(kept)
	return kept
}
