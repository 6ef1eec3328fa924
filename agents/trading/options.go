package trading

import (
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// Option is one action that the rule weighed. Z is the discounted return that follows it.
type Option struct {
	// Label names the option where its positions do not speak for themselves.
	Label     string      `json:"label,omitempty"`
	Positions []float64   `json:"positions"`
	Cost      float64     `json:"cost"`
	MeanZ     show.Figure `json:"mean_z"`
	SpreadZ   show.Figure `json:"sd_z"`
	VaR       show.Figure `json:"var"`
	CVaR      show.Figure `json:"cvar"`
	// Score is what the rule maximises, if it says.
	Score show.Figure `json:"score"`
	// ScoreIsRatio is false if the score is a return.
	ScoreIsRatio bool `json:"-"`
	OverLimit    bool `json:"over_limit"`
	Chosen       bool `json:"chosen"`
}

var undefined = show.Figure(math.NaN())

// weighed is an option whose Z is known.
func weighed(label string, positions []float64, choice risk.Choice, rule risk.Rule) Option {
	option := Option{
		Label: label, Positions: slices.Clone(positions), Cost: choice.Cost,
		MeanZ: show.Figure(choice.Return.Mean()), SpreadZ: undefined, Score: undefined,
	}
	if len(choice.NextBar.Values) > 0 { // An agent without distributions knows the mean alone.
		option.SpreadZ = show.Figure(choice.Return.StdDev())
	}
	if limit, ok := risk.LimitOf(rule); ok {
		option.OverLimit = limit.Risk(choice) > limit.Limit
	}
	return option
}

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
			options[i].OverLimit = !option.Chosen && p.cvar(option.Positions) > p.config.CVaRLimit
		}
	default:
		options = p.agent.options(p.Forecaster(), market.Pick(held, p.order))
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
