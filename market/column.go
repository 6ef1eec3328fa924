package market

import (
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
