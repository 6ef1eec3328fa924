package study

import (
	"slices"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// freezer leaves alone the assets that take no orders, and fits an adviser's other choices around them.
type freezer struct {
	adviser
	prices   *data.Prices
	settings Settings
	limited  bool
}

func (f freezer) decide(bar int, held []float64) []float64 {
	var budget market.Budget
	if f.limited {
		budget = market.Budget{Alpha: f.settings.Alpha, Limit: f.settings.CVaRLimit, CVaR: cvarAt(f.adviser, bar)}
	}
	return f.settings.Terms.AroundFrozen(f.prices.Slice(0, bar+1), held, budget, func(held []float64) []float64 {
		return f.adviser.decide(bar, held)
	})
}

// weigh gives the adviser's own options only if its choice stands.
func (f freezer) weigh(bar int, held []float64) []Option {
	chosen := f.decide(bar, held)
	_, halted := market.SplitHalted(f.prices.Slice(0, bar+1), held)
	if market.Gross(halted) == 0 && slices.Equal(chosen, f.adviser.decide(bar, held)) {
		return f.adviser.weigh(bar, held)
	}
	options := []Option{plainOption(f, f.settings.Terms, "keep", bar, held, held)}
	if !slices.Equal(chosen, held) {
		options = append(options, plainOption(f, f.settings.Terms, "trade the rest", bar, held, chosen))
	}
	options[len(options)-1].Chosen = true
	return options
}

// foresee counts a halted position at the risk that it had while it traded.
func (f freezer) foresee(bar int, positions []float64) (foresight, bool) {
	past := f.prices.Slice(0, bar+1)
	listed, halted := market.SplitHalted(past, positions)
	seen, ok := f.adviser.foresee(bar, listed)
	tail := market.HaltedTail(past, halted, f.settings.Alpha)
	seen.VaR, seen.CVaR = seen.VaR+tail.VaR, seen.CVaR+tail.CVaR
	return seen, ok
}

func cvarAt(a adviser, bar int) func(positions []float64) float64 {
	return func(positions []float64) float64 {
		seen, _ := a.foresee(bar, positions)
		return seen.CVaR
	}
}
