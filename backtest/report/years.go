package report

import (
	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/metrics"
)

// Year holds the results of one calendar year, or of the part that was tested.
type Year struct {
	Year int `json:"year"`
	Bars int `json:"bars"`
	// Returns and CVaR are keyed by strategy.
	Returns map[string]Figure `json:"returns"`
	CVaR    map[string]Figure `json:"cvar"`
	// BreachRate is the first forecaster's, over the forecasts made just before the year's bars.
	BreachRate Figure `json:"breach_rate"`
}

func yearsOf(record *backtest.Record) []Year {
	times, returns := record.Prices.Times, returnsOf(record)
	years := []Year{}
	for start, end := 1, 1; start < len(times); start = end {
		for end < len(times) && times[end].Year() == times[start].Year() {
			end++
		}
		year := Year{times[start].Year(), end - start, map[string]Figure{}, map[string]Figure{}, undefined()}
		for i, track := range record.Tracks {
			part := returns[i][start-1 : end-1]
			year.Returns[track.Name] = Figure(metrics.TotalReturn(part))
			year.CVaR[track.Name] = Figure(metrics.CVaR(part, record.Alpha))
		}
		if len(record.Forecasts) > 0 {
			f := record.Forecasts[0]
			f.VaR, f.CVaR, f.Realised = f.VaR[start-1:end-1], f.CVaR[start-1:end-1], f.Realised[start-1:end-1]
			year.BreachRate = score(sharedBars(f, f), record.Alpha).BreachRate
		}
		years = append(years, year)
	}
	return years
}
