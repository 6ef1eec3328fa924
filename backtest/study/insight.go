package study

import (
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/rivals"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// coverageLevels are the points of the calibration plot.
var coverageLevels = []float64{0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.975, 0.99}

// addForecasts gives the record the agent's forecasts, what they show of it, and their rivals.
func (s Study) addForecasts(record *backtest.Record, all sittings, lineup []entrant, own ownRivals) error {
	positions, several := slices.Repeat([][]float64{{1}}, record.Prices.Len()), len(record.Prices.Assets) > 1
	if several {
		positions = record.Tracks[0].Target
	}
	for i, e := range lineup {
		if i > 0 && !e.team.blind {
			continue
		}
		forecast, insight, err := all.forecast(e, positions)
		if err != nil {
			return err
		}
		if forecast.VaR == nil {
			continue
		}
		record.Forecasts = append(record.Forecasts, forecast)
		if i == 0 {
			insight.Seeds = record.Insight.Seeds
			record.Insight = insight
		}
	}
	own.addTo(record, positions)
	if several {
		record.Forecasts = append(record.Forecasts, rivals.PortfolioForecasts(all.plan, s.Settings.Alpha, positions)...)
	} else {
		record.Forecasts = append(record.Forecasts, rivals.Forecasts(all.plan, s.Settings.Alpha)...)
	}
	return nil
}

// forecast asks an entrant's team about the positions of each tested bar.
// It comes back empty from an agent that learns means alone.
func (s sittings) forecast(e entrant, positions [][]float64) (backtest.Forecast, backtest.Insight, error) {
	log := forecastLog{
		forecast: backtest.Forecast{Name: e.team.learner.Agent, Realised: s.plan.Realised(positions)},
		below:    make([]int, len(coverageLevels)), least: math.Inf(1), most: math.Inf(-1),
	}
	if e.team.blind {
		log.forecast.Name += backtest.PricesOnly
	}
	for i, span := range s.plan.Spans {
		adviser, err := s.each[i].adviser(e, wholeTeam)
		if err != nil {
			return backtest.Forecast{}, backtest.Insight{}, err
		}
		for bar := span.From; bar < span.To; bar++ {
			seen, ok := adviser.foresee(bar, positions[bar-s.plan.From()])
			if !ok {
				return backtest.Forecast{}, backtest.Insight{}, nil
			}
			gross := market.Gross(positions[bar-s.plan.From()])
			if gross == 0 {
				seen = noForesight() // Cash cannot breach a VaR, and would flatter the tests.
			}
			log.add(seen, gross)
		}
	}
	return log.forecast, log.close(), nil
}

// forecastLog takes one forecast for each tested bar in turn.
type forecastLog struct {
	forecast backtest.Forecast
	insight  backtest.Insight
	// below counts, of the outcomes known, those under each coverage level.
	below       []int
	known       int
	least, most float64
}

func (l *forecastLog) add(seen foresight, gross float64) {
	bar := len(l.forecast.VaR)
	l.forecast.VaR, l.forecast.CVaR = append(l.forecast.VaR, seen.VaR), append(l.forecast.CVaR, seen.CVaR)
	l.insight.MarketRisk = append(l.insight.MarketRisk, seen.nextBar.StdDev())
	l.insight.ModelDoubt = append(l.insight.ModelDoubt, seen.doubt)
	l.insight.Unfamiliar = append(l.insight.Unfamiliar, seen.unfamiliar)
	if math.IsNaN(seen.VaR) {
		return
	}
	// A portfolio scaled into a limit has much the same VaR on every bar, so bars are compared fully invested.
	full := seen.VaR / gross
	if full < l.least {
		l.least, l.insight.Calm = full, snapshot(bar, seen.nextBar, gross)
	}
	if full > l.most {
		l.most, l.insight.Stressed = full, snapshot(bar, seen.nextBar, gross)
	}
	if realised := l.forecast.Realised[bar]; !math.IsNaN(realised) {
		l.known++
		for i, level := range coverageLevels {
			if realised < seen.nextBar.SmoothQuantile(level) {
				l.below[i]++
			}
		}
	}
}

func (l *forecastLog) close() backtest.Insight {
	for i, level := range coverageLevels {
		if l.known > 0 {
			l.insight.Coverage = append(l.insight.Coverage, backtest.Coverage{Level: level, Observed: float64(l.below[i]) / float64(l.known)})
		}
	}
	return l.insight
}

func snapshot(bar int, nextBar risk.Distribution, gross float64) backtest.Snapshot {
	full := backtest.Snapshot{Bar: bar}
	nextBar.Affine(&full.NextBar, 1/gross, 0)
	return full
}
