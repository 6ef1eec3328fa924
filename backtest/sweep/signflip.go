package sweep

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/backtest/stats"
)

// foldSums are a strategy's returns, summed over each fold.
type foldSums [stats.Folds]float64

func sumsOf(folded stats.Folded) (sums foldSums) {
	for i, moments := range folded {
		sums[i] = moments.Sum
	}
	return sums
}

// unit scales the sums to length 1, so that their total ranks as their t statistic does.
func (f foldSums) unit() foldSums {
	if norm := floats.Norm(f[:], 2); norm > 0 {
		floats.Scale(1/norm, f[:])
	}
	return f
}

// signFlipP is the chance that some candidate would do as well as the chosen one if
// each fold were as likely to lose its sum as to gain it. It tries every way to
// flip the folds' signs, and flips all candidates alike. So twins count once and
// unlike candidates in full, and one lucky stretch proves nothing.
func signFlipP(candidates []foldSums, chosen int) float64 {
	const flips, ties = 1 << stats.Folds, 1e-9
	target := candidates[chosen].unit()
	mark := floats.Sum(target[:]) - ties
	reached, count := make([]bool, flips), 0
	for _, candidate := range candidates {
		sums := candidate.unit()
		total := floats.Sum(sums[:])
		// In Gray code order, each way differs from the last in one fold.
		for way := range uint(flips) {
			if total >= mark && !reached[way] {
				reached[way], count = true, count+1
			}
			fold := bits.TrailingZeros(way+1) % stats.Folds
			total -= 2 * sums[fold]
			sums[fold] = -sums[fold]
		}
	}
	return float64(count) / flips
}
