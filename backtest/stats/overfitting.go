package stats

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
)

// Folds is the number of stretches into which [Overfitting] cuts the bars.
const Folds = 16

// Folded is all that [Overfitting] needs of a trial, so that a sweep need not
// keep every trial's returns.
type Folded [Folds]Moments

// Fold cuts excess returns into stretches of equal length.
func Fold(excess []float64) Folded {
	var folded Folded
	for i := range folded {
		part := excess[i*len(excess)/Folds : (i+1)*len(excess)/Folds]
		folded[i] = Moments{float64(len(part)), floats.Sum(part), floats.Dot(part, part)}
	}
	return folded
}

// Overfitting is the probability of backtest overfitting, by combinatorially
// symmetric cross-validation: over every way to choose half of the stretches,
// how often the trial with the best Sharpe ratio there falls in the lower half on
// the rest. Landing on the median counts half. The trials must cover the same bars.
func Overfitting(trials []Folded) float64 {
	if len(trials) < 2 {
		return math.NaN()
	}
	one, other := make([]float64, len(trials)), make([]float64, len(trials))
	fallen, splits := 0.0, 0.0
	// The last stretch always lies in the other half, and each split is used both ways.
	for chosen := range uint(1) << (Folds - 1) {
		if bits.OnesCount(chosen) != Folds/2 {
			continue
		}
		for i := range trials {
			var halves [2]Moments
			for fold, moments := range &trials[i] {
				half := &halves[chosen>>fold&1]
				*half = half.plus(moments)
			}
			one[i], other[i] = halves[1].sharpe(1), halves[0].sharpe(1)
		}
		fallen += belowMedian(other, floats.MaxIdx(one)) + belowMedian(one, floats.MaxIdx(other))
		splits += 2
	}
	return fallen / splits
}

func belowMedian(scores []float64, index int) float64 {
	better := floats.Count(func(s float64) bool { return s > scores[index] }, scores)
	worse := floats.Count(func(s float64) bool { return s < scores[index] }, scores)
	switch {
	case better > worse:
		return 1
	case better < worse:
		return 0
	}
	return 0.5
}
