package head

import (
	"math"
	"slices"
)

// leastTilt leaves out levels so near one half that dividing by 1 − 2τ would
// turn the network's noise into shape.
const leastTilt = 0.15

// knot is a point on the shortfall curve S(x) = E[max(x − Z, 0)], with x
// measured from the mean. The curve is convex, and its slope is Z's CDF.
type knot struct{ x, shortfall float64 }

// excess is E[max(Z − x, 0)].
func (k knot) excess() float64 { return k.shortfall - k.x }

func slope(a, b knot) float64 { return (b.shortfall - a.shortfall) / (b.x - a.x) }

// impute overwrites values and probs with a distribution, in order, that has the
// given mean and expectiles, or comes near those that no distribution can have.
//
// It needs no search: an expectile x at level τ fixes S(x) = τx/(2τ − 1), and
// straight lines through those knots are the shortfall curve of a distribution
// with an atom at each bend. One more atom stands for each tail.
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
	first, second := knots[0], knots[1]
	last, before := knots[len(knots)-1], knots[len(knots)-2]
	lowDepth := tailDepth(second.x-first.x, first.shortfall, second.shortfall)
	highDepth := tailDepth(last.x-before.x, last.excess(), before.excess())
	below, above := first.shortfall/lowDepth, last.excess()/highDepth

	add(first.x-lowDepth, below)
	for i, k := range knots {
		next := 1 - above
		if i+1 < len(knots) {
			next = slope(k, knots[i+1])
		}
		add(k.x, max(next-below, 0))
		below = next
	}
	add(last.x+highDepth, above)
	return values, probs
}

// tailDepth is the mean distance past the outer knot of an exponential tail
// whose expected overshoot falls from inner to outer over gap.
func tailDepth(gap, outer, inner float64) float64 { return gap / math.Log(inner/outer) }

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
	for len(hull) > 1 && hull[1].shortfall <= hull[0].shortfall {
		hull = hull[1:]
	}
	for n := len(hull); n > 1 && hull[n-2].excess() <= hull[n-1].excess(); n-- {
		hull = hull[:n-1]
	}
	return hull
}
