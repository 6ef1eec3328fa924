package risk

import "math"

// Cells divides the probabilities from 0 to 1 among the values of a distribution.
type Cells struct {
	// Levels holds the middle of each cell, in ascending order.
	Levels []float64
	// Widths holds the probability of each cell.
	Widths []float64
}

// EvenCells returns n cells of one width.
func EvenCells(n int) Cells {
	return cellsBetween(n, func(share float64) float64 { return share })
}

// TailedCells returns n cells that narrow toward both tails, with edges at
// sin²(πi/2n). Forty of them reach a level of 0.08%, where even ones stop at 1.25%.
func TailedCells(n int) Cells {
	return cellsBetween(n, func(share float64) float64 { return (1 - math.Cos(math.Pi*share)) / 2 })
}

func cellsBetween(n int, edge func(share float64) float64) Cells {
	cells := Cells{Levels: make([]float64, n), Widths: make([]float64, n)}
	for i := range n {
		low, high := edge(float64(i)/float64(n)), edge(float64(i+1)/float64(n))
		cells.Levels[i], cells.Widths[i] = (low+high)/2, high-low
	}
	return cells
}
