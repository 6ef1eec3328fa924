package study

import (
	"errors"
	"fmt"
	"slices"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// Inputs are the data of a study, all on the calendar of Prices.
type Inputs struct {
	Prices *data.Prices
	// Features are the user's own, which the agent sees beside those of the prices.
	// They are already delayed by FeatureLag bars, which a model remembers.
	Features   []market.Column
	FeatureLag int
	// Targets are the user's own positions, by asset and bar, as fractions of equity.
	// NaN keeps what is held. With them, the agent only sizes them into the limit.
	Targets [][]float64
	// Forecasts are the user's own, to be tested beside the agent's.
	Forecasts *Tails
	// Notes say how the user's own files were read.
	Notes []string
}

func (in Inputs) validate() error {
	if in.Prices == nil || len(in.Prices.Assets) == 0 {
		return usagef("a study needs prices")
	}
	misfit := func(series []float64) bool { return len(series) != in.Prices.Len() }
	if in.Targets != nil && len(in.Targets) != len(in.Prices.Assets) || slices.ContainsFunc(in.Targets, misfit) {
		return errors.New("targets need a value for each asset and bar")
	}
	if in.Forecasts != nil && (misfit(in.Forecasts.VaR) || misfit(in.Forecasts.CVaR)) {
		return errors.New("forecasts need a VaR and a CVaR for each bar")
	}
	for _, column := range in.Features {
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

// before is what training and decisions may see of the bars before end.
func (in Inputs) before(end int) Inputs {
	view := Inputs{Prices: in.Prices.Slice(0, end), FeatureLag: in.FeatureLag, Targets: cutAt(end, in.Targets)}
	for _, column := range in.Features {
		view.Features = append(view.Features, market.Column{Name: column.Name, Values: cutAt(end, column.Values)})
	}
	return view
}

func cutAt(end int, series [][]float64) [][]float64 {
	cut := slices.Clone(series)
	for i := range cut {
		cut[i] = cut[i][:end:end]
	}
	return cut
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
