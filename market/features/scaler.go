package features

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/market"
)

// Scaler puts a column of the user's own on the scale of the other features.
type Scaler struct {
	Centre float64 `json:"centre"`
	Spread float64 `json:"spread"`
}

// Scalers has one for each column.
type Scalers []Scaler

// NewScalers measures the columns on the bars from from up to to.
func NewScalers(columns []market.Column, from, to int) (scalers Scalers) {
	for _, column := range columns {
		scalers = append(scalers, NewScaler(column, from, to))
	}
	return scalers
}

// Append scales one value of each column.
func (s Scalers) Append(dst []float32, values []float64) []float32 {
	for i, scaler := range s {
		dst = append(dst, scaler.Feature(values[i]))
	}
	return dst
}

// outlierShare of a column's values, at each end, is capped before it is
// measured, so that a stray −9999 does not flatten all the rest.
const outlierShare = 0.01

// NewScaler measures a column on the bars from from up to to.
func NewScaler(c market.Column, from, to int) Scaler {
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
