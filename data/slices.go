package data

import (
	"math"
	"slices"
)

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// push appends to a column, doubling it when full: append would copy a long one five times over.
func push[T any](column []T, value T) []T {
	if len(column) == cap(column) {
		column = append(make([]T, 0, 2*len(column)+1), column...)
	}
	return append(column, value)
}

// gather returns the values at some indices.
func gather[T any, I int | int32](values []T, indices []I) []T {
	some := make([]T, len(indices))
	for i, index := range indices {
		some[i] = values[index]
	}
	return some
}

// unique returns the first of each value, in order.
func unique(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		repeat := seen[value]
		seen[value] = true
		return repeat
	})
}

// at returns a column's value on a row, or NaN if there is no such column.
func at(column []float64, row int32) float64 {
	if column == nil {
		return math.NaN()
	}
	return column[row]
}

// missing returns n NaNs.
func missing(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
