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
	mustMatch(grad, estimates)
	mustMatch(grad, levels)
	mustMatch(targets, weights)
	if len(targets) == 0 {
		clear(grad)
		return 0
	}
	scale := float32(1)
	if kappa == 0 {
		kappa, scale = pinballKappa, 1/pinballKappa
	}
	switch {
	case !vectorised:
		return quantileGo(grad, estimates, levels, targets, weights, kappa, scale)
	case wide && len(grad) > narrowWidth:
		return quantileWide(grad, estimates, levels, targets, weights, kappa, scale)
	}
	return quantileSIMD(grad, estimates, levels, targets, weights, kappa, scale)
}

// QuantileGradient overwrites grad with scale times the gradient of [QuantileLoss],
// in about half its time. With s the slope of H, a target pulls by s/2 + (τ − ½)·|s|,
// so it is enough to sum s and |s|.
func QuantileGradient(grad, estimates, levels, targets, weights []float32, kappa, scale float32) {
	mustMatch(grad, estimates)
	mustMatch(grad, levels)
	mustMatch(targets, weights)
	if kappa == 0 {
		kappa, scale = pinballKappa, scale/pinballKappa
	}
	switch {
	case !vectorised || len(targets) == 0:
		pullGo(grad, estimates, levels, targets, weights, kappa, scale)
	case wide && len(grad) > narrowWidth:
		pullWide(grad, estimates, levels, targets, weights, kappa, scale)
	default:
		pullSIMD(grad, estimates, levels, targets, weights, kappa, scale)
	}
}

func pullGo(grad, estimates, levels, targets, weights []float32, kappa, scale float32) {
	for i, estimate := range estimates {
		var net, gross float32
		for j, target := range targets {
			slope := min(max(target-estimate, -kappa), kappa)
			net += weights[j] * slope
			gross += weights[j] * max(slope, -slope)
		}
		grad[i] = scale * ((0.5-levels[i])*gross - net/2)
	}
}

// pinballKappa lets one kernel serve both losses: the Huber loss divided by so
// small a threshold is |u| to within 1e-15, and a power of two divides exactly.
const pinballKappa = 0x1p-50

func quantileGo(grad, estimates, levels, targets, weights []float32, kappa, scale float32) float32 {
	var total float32
	for i, estimate := range estimates {
		var loss, gradient float32
		for j, target := range targets {
			u := target - estimate
			side := levels[i]
			if u < 0 {
				side = 1 - side
			}
			slope := min(max(u, -kappa), kappa)
			force := weights[j] * side * slope
			gradient -= force
			loss += force * (u - slope/2)
		}
		grad[i] = scale * gradient
		total += scale * loss
	}
	return total
}
