// Package sizing decides how much of a book to hold: it scales weights into a
// limit, and leaves them alone within a no-trade band. It imports nothing of ours.
package sizing

import "gonum.org/v1/gonum/floats"

// Band is the usual no-trade band, as a share of the exposure wanted.
const Band = 0.1

// Limit is a CVaR limit with the forecast that keeps to it. The zero value sets no limit.
type Limit struct {
	Alpha, Most float64
	CVaR        func(weights []float64) float64
}

// Share is the most of an amount, up to all of it, that fits in some room.
func Share(room, amount float64) float64 { return Multiple(room, amount, 1) }

// Multiple is how many times an amount fits in some room, up to most.
func Multiple(room, amount, most float64) float64 {
	if amount*most > room {
		return room / amount
	}
	return most
}

// ScaleToLimit gives the weights scaled down, and never up, until their risk is within a limit.
func ScaleToLimit(limit, risk float64, weights []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(weights)), Share(limit, risk), weights)
}

// Near reports whether the weights held are within a band of those wanted, summed over the assets.
func Near(held, wanted []float64, band float64) bool {
	return floats.Distance(held, wanted, 1) <= band*floats.Norm(wanted, 1)
}

// Banded gives the weights held if they are [Near] those wanted, and otherwise those wanted.
func Banded(held, wanted []float64, band float64) []float64 {
	if Near(held, wanted, band) {
		return held
	}
	return wanted
}

// Weighted sums in order, so that assets of weight 0 change no bit of the result.
func Weighted(weights, values []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * values[i]
	}
	return sum
}
