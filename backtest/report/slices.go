package report

import (
	"math"
	"slices"
)

func each[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

func negated(values []float64) []float64 { return each(values, func(v float64) float64 { return -v }) }

// where keeps the marked values, and leaves gaps for the others.
func where(marked []bool, values []float64) []float64 {
	kept := slices.Repeat([]float64{math.NaN()}, len(values))
	for i, mark := range marked {
		if mark {
			kept[i] = values[i]
		}
	}
	return kept
}
