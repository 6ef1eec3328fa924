package risk

import "math"

// Wasserstein is the 1-Wasserstein distance, ∫|F−G|: how far, on average, the
// outcomes of one distribution must move to become the other.
func Wasserstein(a, b Distribution) float64 { return integrateGap(a, b, math.Abs) }

// Cramer is the Cramér distance, the root of ∫(F−G)².
func Cramer(a, b Distribution) float64 {
	return math.Sqrt(integrateGap(a, b, func(gap float64) float64 { return gap * gap }))
}

// integrateGap integrates a function of the gap between two cumulative
// distributions, which is constant from each value to the next.
func integrateGap(a, b Distribution, size func(gap float64) float64) float64 {
	if len(a.Values) == 0 || len(b.Values) == 0 {
		return math.NaN()
	}
	var integral, belowA, belowB float64
	last := min(a.Values[0], b.Values[0])
	for i, j := 0, 0; i < len(a.Values) || j < len(b.Values); {
		height := size(belowA - belowB)
		var value float64
		if j == len(b.Values) || i < len(a.Values) && a.Values[i] <= b.Values[j] {
			value, belowA, i = a.Values[i], belowA+a.Probs[i], i+1
		} else {
			value, belowB, j = b.Values[j], belowB+b.Probs[j], j+1
		}
		integral, last = integral+height*(value-last), value
	}
	return integral
}
