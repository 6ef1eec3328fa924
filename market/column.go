package market

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/data"
)

// Column is a feature of the user's own. Values holds one series for all the
// assets or one for each, by bar, as known at that bar's close. NaN is a missing value.
type Column struct {
	Name   string
	Values [][]float64
}

// NewColumn computes a feature at every bar. The function is shown the bars up
// to that one only, so it cannot look ahead.
func NewColumn(name string, prices *data.Prices, feature func(past *data.Prices, asset int) float64) Column {
	column := Column{Name: name, Values: make([][]float64, len(prices.Assets))}
	for bar := range prices.Len() {
		past := prices.Slice(0, bar+1)
		for asset := range column.Values {
			column.Values[asset] = append(column.Values[asset], feature(past, asset))
		}
	}
	return column
}

// Of is the series that belongs to an asset.
func (c Column) Of(asset int) []float64 { return c.Values[min(asset, len(c.Values)-1)] }

// Scaler puts a column on the scale of the other features.
type Scaler struct {
	Centre float64 `json:"centre"`
	Spread float64 `json:"spread"`
}

// outlierShare of a column's values, at each end, is capped before it is
// measured, so that a stray −9999 does not flatten all the rest.
const outlierShare = 0.01

// Scaler measures the column on the bars from from up to to.
func (c Column) Scaler(from, to int) Scaler {
	var known []float64
	for _, series := range c.Values {
		known = append(known, series[from:to]...)
	}
	known = slices.DeleteFunc(known, missing)
	if len(known) == 0 {
		return Scaler{}
	}
	slices.Sort(known)
	outliers := int(outlierShare * float64(len(known)))
	if low, high := known[outliers], known[len(known)-1-outliers]; low < high {
		for i, value := range known {
			known[i] = max(low, min(value, high))
		}
	}
	if known[0] == known[len(known)-1] {
		return Scaler{}
	}
	centre, spread := stat.PopMeanStdDev(known, nil)
	return Scaler{Centre: centre, Spread: spread}
}

// Feature scales a value. It is 0 for a missing one, and for any value of a
// column that never varied in training.
func (s Scaler) Feature(value float64) float32 {
	if missing(value) || s.Spread == 0 {
		return 0
	}
	return clipFeature((value - s.Centre) / s.Spread)
}

func missing(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }
