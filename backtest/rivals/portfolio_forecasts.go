package rivals

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/forecast"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// PortfolioForecasts gives each classical method's forecasts for the positions
// chosen at each tested bar. A bar spent in cash has none.
func PortfolioForecasts(plan backtest.Plan, alpha float64, positions [][]float64) []backtest.Forecast {
	forecasts := make([]backtest.Forecast, len(forecast.Methods()))
	realised := plan.Realised(positions)
	var group sync.WaitGroup
	for i, method := range forecast.Methods() {
		group.Go(func() {
			f := backtest.Forecast{Name: string(method), Realised: realised}
			for _, span := range plan.Spans {
				forecaster := backcaster{method: method, plan: plan}
				for bar := span.From; bar < span.To; bar++ {
					tail := forecaster.tail(plan.Prices.Slice(0, bar+1), positions[bar-plan.From()], alpha)
					f.VaR, f.CVaR = append(f.VaR, tail.VaR), append(f.CVaR, tail.CVaR)
				}
			}
			forecasts[i] = f
		})
	}
	group.Wait()
	return forecasts
}

// backcaster forecasts a portfolio as if it were one asset that had always held
// today's weights. It is fitted to the first portfolio that it is asked about, and
// its filter is run afresh over the latest bars of each later one.
type backcaster struct {
	method forecast.Method
	plan   backtest.Plan
	fitted *forecast.Forecaster
}

func (b *backcaster) tail(past *data.Prices, weights []float64, alpha float64) forecast.Tail {
	gross := market.Gross(weights)
	if gross == 0 {
		return forecast.Tail{VaR: math.NaN(), CVaR: math.NaN()}
	}
	mix := floats.ScaleTo(make([]float64, len(weights)), 1/gross, weights)
	forecaster := b.follow(past, mix, alpha)
	tail := forecaster.Tail(alpha)
	return forecast.Tail{VaR: gross * tail.VaR, CVaR: gross * tail.CVaR}
}

func (b *backcaster) follow(past *data.Prices, mix []float64, alpha float64) forecast.Forecaster {
	recent := backcast(latest(past, forecast.HistoricalWindow), mix)
	if b.method == forecast.Historical {
		return b.method.Fit(recent, nil)
	}
	if b.fitted == nil {
		training := b.plan.Training(past)
		byAsset := b.plan.Terms.Fill.Labels(training)
		labels := make([]float64, len(byAsset[0]))
		for asset, weight := range mix {
			floats.AddScaled(labels, weight, byAsset[asset])
		}
		fitted := b.method.Fit(backcast(training, mix), labels[min(1, len(labels)):])
		fitted.Tail(alpha) // Its copies then need not measure the residuals again.
		b.fitted = &fitted
	}
	forecaster := *b.fitted
	for _, r := range recent {
		forecaster.Observe(r)
	}
	return forecaster
}

// backcast is what fixed weights would have earned at each bar after the first.
func backcast(prices *data.Prices, weights []float64) []float64 {
	returns := make([]float64, prices.Len())
	for asset, weight := range weights {
		if weight != 0 {
			floats.AddScaled(returns, weight, market.Returns(prices.Assets[asset]))
		}
	}
	return returns[1:]
}
