package trading

import (
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/agents/trading/family"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market"
)

// Option is one action that the rule weighed.
type Option = family.Option

var undefined = show.Figure(math.NaN())

// Options gives the figures behind the decision, for a few telling positions.
func (p *Policy) Options(held []float64) []Option {
	var options []Option
	chosen := p.Decide(held)
	offer := func(label string, positions []float64) {
		if !slices.ContainsFunc(options, func(o Option) bool { return slices.Equal(o.Positions, positions) }) {
			options = append(options, Option{
				Label: label, Positions: slices.Clone(positions), Cost: p.config.Terms.TradeCost(nil, positions, held),
				MeanZ: undefined, SpreadZ: undefined, Score: undefined, Chosen: slices.Equal(positions, chosen),
			})
		}
	}
	switch _, halted := market.SplitHalted(p.past.Prices, held); {
	case market.Gross(halted) > 0 || !slices.Equal(chosen, p.choose(held)):
		offer("keep", held)
		offer("trade the rest", chosen)
	case p.targets != nil:
		offer("keep what you hold", held)
		offer("your target", p.targets.Standing(p.past.Len()-1))
		offer("your target, sized", chosen)
		for i, option := range options {
			options[i].OverLimit = !option.Chosen && p.cvar(option.Positions) > p.targetLimit
		}
	default:
		options = p.agent.Options(p.Forecaster(), market.Pick(held, p.order))
		for i, option := range options {
			options[i].Positions = p.asGiven(option.Positions)
		}
	}
	for i, option := range options {
		f := p.Forecast(option.Positions)
		options[i].VaR, options[i].CVaR = show.Figure(f.VaR), show.Figure(f.CVaR)
	}
	return options
}
