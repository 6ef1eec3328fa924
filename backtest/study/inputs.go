package study

import (
	"fmt"
	"slices"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// Inputs are the data of a study, all on the calendar of Prices.
type Inputs struct {
	Prices *data.Prices
	// Features are the user's own, which the agent sees beside those of the prices.
	Features []market.Column
}

func (in Inputs) validate() error {
	if in.Prices == nil || len(in.Prices.Assets) == 0 {
		return usagef("a study needs prices")
	}
	for _, column := range in.Features {
		misfit := func(series []float64) bool { return len(series) != in.Prices.Len() }
		if n := len(column.Values); n != 1 && n != len(in.Prices.Assets) || slices.ContainsFunc(column.Values, misfit) {
			return fmt.Errorf("feature %q needs a value for each bar, in one series or one an asset", column.Name)
		}
	}
	return in.Prices.Tradable()
}

// validateForTraining also asks for enough bars.
func (in Inputs) validateForTraining() error {
	if err := in.validate(); err != nil {
		return err
	}
	if bars := in.Prices.Len(); bars < MinBars {
		return fmt.Errorf("%s has %d bars and at least %d are needed: download %d more", in.name(), bars, MinBars, MinBars-bars)
	}
	return nil
}

// name is what errors call the prices.
func (in Inputs) name() string {
	if len(in.Prices.Sources) == 1 {
		return in.Prices.Sources[0].Name
	}
	return "the price history"
}

// before is the view of the bars before end.
func (in Inputs) before(end int) Inputs {
	view := Inputs{Prices: in.Prices.Slice(0, end)}
	for _, column := range in.Features {
		column.Values = slices.Clone(column.Values)
		for i, series := range column.Values {
			column.Values[i] = series[:end:end]
		}
		view.Features = append(view.Features, column)
	}
	return view
}

func (in Inputs) featureNames() []string {
	var names []string
	for _, column := range in.Features {
		names = append(names, column.Name)
	}
	return names
}

// scalers measures the features on the bars from first on.
func (in Inputs) scalers(first int) []market.Scaler {
	var scalers []market.Scaler
	for _, column := range in.Features {
		scalers = append(scalers, column.Scaler(first, in.Prices.Len()))
	}
	return scalers
}

// ownFeatures gives an asset's scaled features by row, counted from bar first.
// A row is valid until the next is asked for.
func (in Inputs) ownFeatures(asset, first int, scalers []market.Scaler) func(row int) []float32 {
	features := make([]float32, len(scalers))
	return func(row int) []float32 {
		for i, scaler := range scalers {
			features[i] = scaler.Feature(in.Features[i].Of(asset)[first+row])
		}
		return features
	}
}
