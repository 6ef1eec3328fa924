package rivals

import (
	"sync"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk/budget"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// BudgetRival is a classical way to keep a budget.
type BudgetRival struct {
	Name   string
	Family budget.Family
}

// BudgetRivals lists them.
func BudgetRivals() []BudgetRival {
	return []BudgetRival{{backtest.CPPI, budget.CPPI}, {"stop-loss", budget.StopLoss}, {"vol-target-budget", budget.VolTarget}}
}

// UnderBudget gives the rivals that keep a budget. They size equal weights, or the
// user's targets, by the best classical forecast. keeper serves one of them over one span.
func UnderBudget(plan backtest.Plan, b budget.Budget, alpha float64, limited bool, keeper func(rival string, span int) Keeper) (list []backtest.Strategy) {
	method := forecast.RangeGARCH
	if len(plan.Prices.Assets) > 1 {
		method = forecast.GJRGARCH // A portfolio has no range.
	}
	var fitted []func() forecast.Forecaster
	for _, span := range plan.Spans {
		fitted = append(fitted, sync.OnceValue(func() forecast.Forecaster {
			past := plan.Prices.Slice(0, span.From)
			f := follow(method, plan, alpha, past)
			f.catchUp(past)
			return f.forecaster
		}))
	}
	for _, rival := range BudgetRivals() {
		entry := backtest.Entry{Name: rival.Name, Role: backtest.Rival, Limited: limited}
		list = append(list, backtest.Budgeted(entry, b, func(past *data.Prices) (backtest.BudgetPolicy, error) {
			span := plan.SpanAfter(past)
			k, f := keeper(rival.Name, span), follower{fitted[span]().Clone(), market.NewFeed(plan.Terms.Fill, market.History{Prices: past})}
			return func(past *data.Prices, held []float64, status budget.Status) []float64 {
				f.catchUp(past)
				return k.Decide(past, status, held, equalScores(past), f.standing)
			}, nil
		}))
	}
	return list
}
