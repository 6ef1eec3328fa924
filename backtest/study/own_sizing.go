package study

import (
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/rivals"
	"github.com/drl-trade/drl-trade/market"
)

// sizer acts on the user's targets instead of the agent's own choice, scaled by the agent's forecasts.
type sizer struct {
	adviser
	sizing   rivals.Sizing
	settings Settings
}

func (in Inputs) sizing(s Settings) rivals.Sizing {
	return rivals.Sizing{Targets: rivals.NewTargets(in.Prices, s.Terms.Fill, in.Targets), Limit: s.CVaRLimit, Leverage: s.Terms.Leverage, Rebalance: s.Rebalance}
}

// sized gives the adviser for the sitting's targets, if it has any.
func (s sitting) sized(agent adviser) adviser {
	if s.inputs.Targets == nil {
		return agent
	}
	return sizer{adviser: agent, sizing: s.inputs.sizing(s.settings), settings: s.settings}
}

func (s sizer) decide(bar int, held []float64) []float64 {
	return s.sizing.Decide(bar, held, cvarAt(s.adviser, bar))
}

func (s sizer) weigh(bar int, held []float64) []Option {
	chosen, given := s.decide(bar, held), s.sizing.Targets.Standing(bar)
	options := []Option{plainOption(s, s.settings.Terms, "keep what you hold", bar, held, held)}
	if !slices.Equal(given, held) {
		options = append(options, plainOption(s, s.settings.Terms, "your target", bar, held, given))
	}
	if !slices.Equal(chosen, held) && !slices.Equal(chosen, given) {
		options = append(options, plainOption(s, s.settings.Terms, "your target, sized", bar, held, chosen))
	}
	for i, option := range options {
		options[i].Chosen = slices.Equal(option.Positions, chosen)
		options[i].OverLimit = !options[i].Chosen && float64(option.CVaR) > s.sizing.Limit
	}
	return options
}

// plainOption gives the cost and the risk of positions that no rule has scored.
func plainOption(a adviser, terms market.Terms, label string, bar int, held, positions []float64) Option {
	seen, _ := a.foresee(bar, positions)
	none := report.Figure(math.NaN())
	option := Option{
		Label: label, Positions: slices.Clone(positions), VaR: report.Figure(seen.VaR), CVaR: report.Figure(seen.CVaR),
		MeanZ: none, SpreadZ: none, Score: none,
	}
	for asset, position := range positions {
		option.Cost += terms.MoveCost(held[asset], position)
	}
	return option
}
