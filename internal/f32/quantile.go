package f32

// QuantileLoss returns the quantile regression loss of the estimates at their
// levels against weighted targets in any order,
//
//	Σᵢ Σⱼ weights[j] · |levels[i] − 1{u<0}| · H(u),  u = targets[j] − estimates[i],
//
// and overwrites grad with its gradient by the estimates. H is the Huber loss
// with threshold kappa, not divided by kappa, or |u| when kappa is 0. A tie
// adds nothing to the gradient, and a NaN reaches both results.
func QuantileLoss(grad, estimates, levels, targets, weights []float32, kappa float32) float32 {
	mustMatch(grad, estimates, levels)
	mustMatch(targets, weights)
	if len(targets) == 0 {
		clear(grad)
		return 0
	}
	h := newPenalty(kappa)
	if vectorised {
		return quantileSIMD(grad, estimates, levels, targets, weights, &h)
	}
	return quantileGo(grad, estimates, levels, targets, weights, &h)
}

// penalty writes both forms of H without a branch, so that one kernel serves:
// H′(u) is steepness·u clamped to ±limit, and H(u) = H′(u)·(u − rounding·H′(u)).
type penalty struct{ steepness, limit, rounding float32 }

func newPenalty(kappa float32) penalty {
	if kappa == 0 {
		// So steep that the clamp leaves only the sign of u.
		return penalty{steepness: 0x1p127, limit: 1}
	}
	return penalty{steepness: 1, limit: kappa, rounding: 0.5}
}

func quantileGo(grad, estimates, levels, targets, weights []float32, h *penalty) float32 {
	var total float32
	for i, estimate := range estimates {
		var loss, pull float32
		for j, target := range targets {
			u := target - estimate
			side := levels[i]
			if u < 0 {
				side = 1 - side
			}
			slope := min(max(h.steepness*u, -h.limit), h.limit)
			force := weights[j] * side * slope
			pull += force
			loss += force * (u - h.rounding*slope)
		}
		grad[i] = -pull
		total += loss
	}
	return total
}
