package rivals

import (
	"math"
	"slices"
	"sync"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/forecast"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// Follower keeps a classical forecaster of one asset in step with a growing past.
type Follower struct {
	forecaster forecast.Forecaster
	asset      int
	seen       int
	price      float64
}

// Follow fits a method to one asset, on the part of the past that the plan allows.
func Follow(method forecast.Method, plan backtest.Plan, past *data.Prices, asset int) *Follower {
	training := plan.Training(past)
	returns, labels := market.Returns(training.Assets[asset]), plan.Terms.Fill.Labels(training)[asset]
	price, _ := market.LastPrice(past.Assets[asset])
	return &Follower{forecaster: method.Fit(returns[1:], labels[min(1, len(labels)):]), asset: asset, seen: past.Len(), price: price}
}

// At returns the forecaster as it stands at the end of past.
func (f *Follower) At(past *data.Prices) *forecast.Forecaster {
	for _, price := range past.Assets[f.asset].Close[f.seen:] {
		if math.IsNaN(price) {
			continue
		}
		if f.price > 0 {
			f.forecaster.Observe(price/f.price - 1)
		}
		f.price = price
	}
	f.seen = past.Len()
	return &f.forecaster
}

// OneAsset gives the rivals for a single asset.
func OneAsset(plan backtest.Plan, alpha, limit float64) []backtest.Strategy {
	return []backtest.Strategy{
		BuyAndHold(),
		sizedToLimit("vol-target", forecast.EWMA, plan, alpha, limit),
		sizedToLimit("garch-cvar", forecast.GJRGARCH, plan, alpha, limit),
	}
}

// leastFeesInATrade keeps a small account from spending itself on order fees.
const leastFeesInATrade = 20

// sizedToLimit holds the largest long position whose forecast CVaR is within the limit.
func sizedToLimit(name string, method forecast.Method, plan backtest.Plan, alpha, limit float64) backtest.Strategy {
	_, most := plan.Terms.Bounds()
	return backtest.Strategy{
		Entry: backtest.Entry{Name: name, Role: backtest.Rival, Limited: true},
		Fit: func(past *data.Prices) (backtest.Policy, error) {
			follower := Follow(method, plan, past, 0)
			return backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
				wanted := limit / max(follower.At(past).Tail(alpha).CVaR, limit/most)
				if math.Abs(wanted-held[0])*plan.Terms.Capital < leastFeesInATrade*plan.Terms.OrderFee {
					return held
				}
				return []float64{Banded(held[0], wanted)}
			}), nil
		},
	}
}

// Forecasts gives each classical method's forecasts for a full position in a single asset.
func Forecasts(plan backtest.Plan, alpha float64) []backtest.Forecast {
	forecasts := make([]backtest.Forecast, len(forecast.Methods()))
	realised := plan.Realised(slices.Repeat([][]float64{{1}}, plan.Tested().Len()))
	var group sync.WaitGroup
	for i, method := range forecast.Methods() {
		group.Go(func() {
			f := backtest.Forecast{Name: string(method), Realised: realised}
			for _, span := range plan.Spans {
				follower := Follow(method, plan, plan.Prices.Slice(0, span.From), 0)
				for bar := span.From; bar < span.To; bar++ {
					tail := follower.At(plan.Prices.Slice(0, bar+1)).Tail(alpha)
					f.VaR, f.CVaR = append(f.VaR, tail.VaR), append(f.CVaR, tail.CVaR)
				}
			}
			forecasts[i] = f
		})
	}
	group.Wait()
	return forecasts
}
