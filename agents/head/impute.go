package head

import (
	"math"
	"slices"
)

const (
	// leastTilt leaves out levels so near one half that dividing by 2τ − 1 would
	// turn the network's noise into shape.
	leastTilt = 0.15
	// leastTail is the probability below which a tail's atom is not pushed further out.
	leastTail = 1e-6
)

// knot is a point on the shortfall curve S(x) = E[max(x − Z, 0)], with x
// measured from the mean. The curve is convex, and its slope is Z's CDF.
type knot struct{ x, shortfall float64 }

// excess is E[max(Z − x, 0)].
func (k knot) excess() float64 { return k.shortfall - k.x }

func slope(a, b knot) float64 { return (b.shortfall - a.shortfall) / (b.x - a.x) }

// impute overwrites values and probs with a distribution, in order, that has the
// given mean and expectiles, or comes near those that no distribution can have.
//
// It needs no search. An expectile x at level τ fixes S(x) = τx/(2τ − 1), and the
// tangents at those knots are the shortfall curve of a distribution with an atom
// wherever two meet: the mean outcome between two expectiles, or beyond the last.
func impute[T float](values, probs []T, expectiles []float32, levels []float64, mean float32) (_, _ []T) {
	var buffer [MaxSize]knot
	knots := convexKnots(buffer[:0], expectiles, levels, mean)
	values, probs = values[:0], probs[:0]
	add := func(x, prob float64) {
		values, probs = append(values, T(float64(mean)+x)), append(probs, T(prob))
	}
	if len(knots) < 2 {
		add(0, 1)
		return values, probs
	}
	first, last := knots[0], knots[len(knots)-1]
	below := cdfAt(knots, 0)
	add(first.x-first.shortfall/below, below)
	for i, to := range knots[1:] {
		from, next := knots[i], cdfAt(knots, i+1)
		if next > below {
			share := (next - slope(from, to)) / (next - below)
			add(min(from.x+share*(to.x-from.x), to.x), next-below)
			below = next
		}
	}
	add(last.x+last.excess()/(1-below), 1-below)
	return values, probs
}

// cdfAt estimates the curve's slope at knot i from its neighbours. It works on
// the logarithm of the nearer tail's overshoot, which is close to a straight line.
func cdfAt(knots []knot, i int) float64 {
	k := knots[i]
	tangent := func(other knot) float64 {
		if k.x < 0 {
			return k.shortfall * math.Log(other.shortfall/k.shortfall) / (other.x - k.x)
		}
		return 1 + k.excess()*math.Log(other.excess()/k.excess())/(other.x-k.x)
	}
	switch i {
	case 0:
		return min(max(tangent(knots[1]), leastTail), slope(k, knots[1]))
	case len(knots) - 1:
		return max(min(tangent(knots[i-1]), 1-leastTail), slope(knots[i-1], k))
	}
	left, right := knots[i-1], knots[i+1]
	cdf := (tangent(left)*(right.x-k.x) + tangent(right)*(k.x-left.x)) / (right.x - left.x)
	return min(max(cdf, slope(left, k)), slope(k, right))
}

// convexKnots appends the knots that a distribution can pass through: their
// lower convex hull, where its slope is a probability.
func convexKnots(hull []knot, expectiles []float32, levels []float64, mean float32) []knot {
	var buffer [MaxSize]float32
	sorted := append(buffer[:0], expectiles...)
	slices.Sort(sorted)
	for i, level := range levels {
		x, tilt := float64(sorted[i])-float64(mean), 2*level-1
		repeated := len(hull) > 0 && x == hull[len(hull)-1].x
		if math.Abs(tilt) < leastTilt || x*tilt <= 0 || repeated {
			continue
		}
		k := knot{x, level * x / tilt}
		for n := len(hull); n > 1 && slope(hull[n-2], hull[n-1]) >= slope(hull[n-1], k); n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, k)
	}
	for len(hull) > 1 && slope(hull[0], hull[1]) < leastTail {
		hull = hull[1:]
	}
	for n := len(hull); n > 1 && slope(hull[n-2], hull[n-1]) > 1-leastTail; n-- {
		hull = hull[:n-1]
	}
	return hull
}
