// Package stats tells evidence from luck among strategies: intervals for their
// differences, and corrections for having tried many. It imports only metrics.
//
// Returns are simple and signed, VaR and CVaR are positive losses, and a figure
// that the data cannot give is NaN.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

func student(degrees int) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: float64(degrees)} }

// twoSided is the p-value of an estimate's being zero, by Student's t.
func twoSided(estimate, standardError float64, degrees int) float64 {
	switch t := estimate / standardError; {
	case estimate == 0:
		return 1
	case math.IsNaN(t):
		return t
	default:
		return 2 * student(degrees).CDF(-math.Abs(t))
	}
}

// Holm raises each p-value so that the chance of any false finding among them
// all stays within the level they are held against. NaNs stay and do not count.
func Holm(p []float64) []float64 {
	var order []int
	for i, value := range p {
		if !math.IsNaN(value) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, highest := slices.Clone(p), 0.0
	for rank, i := range order {
		highest = max(highest, min(1, float64(len(order)-rank)*p[i]))
		adjusted[i] = highest
	}
	return adjusted
}
