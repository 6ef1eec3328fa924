package study

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// The no-trade band is usualBand of the exposure at the usual cost, and grows with its cube root.
const usualBand, usualCost, widestBand = 0.1, 5e-4, 0.3

// portfolioAdviser replays a team from its last training bar, which is row 0.
// Inside it, assets are in order of name.
type portfolioAdviser struct {
	briefing
	order       []int
	familiarity familiarity
	scenes      *market.Scenes
	labels      [][]float64
	team        *board

	// record follows the yardstick's forecasts up to row. outcomes holds what each will have met, once that is known.
	row      int
	record   side
	outcomes []float64
	scaled   risk.Distribution
	nextBar  risk.Distribution
}

func (portfolio) advise(b briefing) (adviser, error) {
	var state portfolioState
	if err := json.Unmarshal(b.state, &state); err != nil {
		return nil, err
	}
	if err := state.check(b); err != nil {
		return nil, err
	}
	a := &portfolioAdviser{briefing: b, order: b.inputs.nameOrder(), familiarity: state.Familiarity, team: newBoard(b.networks, b.rule), row: -1}
	inputs := b.inputs.pick(a.order)
	trackers, expected := make([]market.AssetTracker, len(a.order)), slices.Repeat([]float64{state.Sharpe}, len(a.order))
	for _, known := range state.Assets {
		// A lone asset may go by any name.
		if i := slices.Index(inputs.Prices.Names(), known.Name); i >= 0 || len(a.order) == 1 {
			trackers[max(i, 0)], expected[max(i, 0)] = known.AssetTracker, known.Sharpe
		}
	}
	a.scenes = inputs.follow(b.last, trackers, state.Scalers, b.settings.Terms)
	a.scenes.Sharpes, a.scenes.Typical = expected, state.Sharpe
	a.labels = inputs.labelRows(b.settings.Terms.Fill)
	a.record.calibration = state.Ladder.At(b.settings.Alpha)
	return a, nil
}

func (a *portfolioAdviser) distributional() bool { return a.networks[0].HasOutcome() }

// advance goes through every bar up to this one: it learns from the outcome that each reveals, and then forecasts.
func (a *portfolioAdviser) advance(bar int) {
	for a.distributional() && a.row < bar-a.last {
		a.row++
		if known := a.row - a.settings.Terms.Fill.Delay() - 1; known >= 0 {
			if outcome := a.outcomes[known]; !math.IsNaN(outcome) {
				a.record.resolve(outcome)
			}
		}
		a.team.see(a.scenes.At(a.row))
		weights, outcome := a.team.yardstick(), math.NaN()
		if forecast, volatility := a.team.outcome(weights); volatility > 0 && a.last+a.row < len(a.labels) {
			a.record.issue(forecast)
			outcome = market.Label(dot(weights, a.labels[a.last+a.row]), volatility)
		}
		a.outcomes = append(a.outcomes, outcome)
	}
	a.team.see(a.scenes.At(bar - a.last))
}

// tail is the calibrated forecast for a portfolio at the current bar, in units of its volatility.
func (a *portfolioAdviser) tail(weights []float64) (forecast risk.Distribution, tail risk.Tail, volatility float64) {
	forecast, volatility = a.team.outcome(weights)
	return forecast, a.record.calibration.Correct(forecast), volatility
}

func (a *portfolioAdviser) cvar(weights []float64) float64 {
	_, tail, volatility := a.tail(weights)
	return tail.CVaR * volatility
}

// band is how far the weights held may stray from those wanted. Order fees count as if spread over a band's trade in every asset.
func (a *portfolioAdviser) band() float64 {
	anchor, _ := a.team.scene.Anchor()
	var cost, traded float64
	for _, weight := range anchor {
		cost, traded = cost+a.settings.Terms.MoveCost(0, usualBand*weight), traded+usualBand*weight
	}
	if traded == 0 {
		return 0
	}
	return min(usualBand*math.Cbrt(cost/traded/usualCost), widestBand)
}

// wanted is the actors' aim, scaled down into any limit. It stops half a band
// short, or every other bar would force a sale.
func (a *portfolioAdviser) wanted() []float64 {
	weights := slices.Clone(a.team.aim)
	if rule, ok := a.rule.(risk.CVaRLimit); ok {
		const rounding = 1e-4
		room := rule.Limit * (1 - max(a.band()/2, rounding))
		scale := room / max(a.cvar(weights), room)
		for asset := range weights {
			weights[asset] *= scale
		}
	}
	return weights
}

func (a *portfolioAdviser) choose(bar int, held []float64) []float64 {
	rule, limited := a.rule.(risk.CVaRLimit)
	if limited {
		a.advance(bar)
	}
	a.team.see(a.scenes.At(bar - a.last))
	wanted := a.wanted()
	target := a.settings.Terms.Rebalance(held, wanted, a.band())
	if limited && a.cvar(target) > rule.Limit {
		return wanted
	}
	return target
}

func (a *portfolioAdviser) decide(bar int, held []float64) []float64 {
	return a.asGiven(a.choose(bar, picked(held, a.order)))
}

// asGiven puts weights back in the order of the inputs.
func (a *portfolioAdviser) asGiven(weights []float64) []float64 {
	given := make([]float64, len(weights))
	for i, asset := range a.order {
		given[asset] = weights[i]
	}
	return given
}

func (a *portfolioAdviser) weigh(bar int, held []float64) []Option {
	a.advance(bar)
	held = picked(held, a.order)
	target := a.choose(bar, held)
	anchor, _ := a.team.scene.Anchor()
	var options []Option
	for _, candidate := range []struct {
		label   string
		weights []float64
	}{
		{"keep", held}, {"cash", make([]float64, len(held))}, {"rebalance", a.wanted()}, {"trim", target}, {"unscaled", a.team.aim}, {"anchor", anchor},
	} {
		positions := a.asGiven(candidate.weights)
		if slices.ContainsFunc(options, func(o Option) bool { return slices.Equal(o.Positions, positions) }) {
			continue
		}
		seen, _ := a.foresee(bar, positions)
		choice := risk.Choice{Return: a.team.returns(candidate.weights), NextBar: seen.nextBar, Cost: a.settings.Terms.TradeCost(nil, held, candidate.weights)}
		option := newOption(positions, choice, seen, a.rule)
		option.Label, option.Chosen = candidate.label, slices.Equal(candidate.weights, target)
		// The actor chose by what a move earns for as long as it lasts, which one bar's score would belie.
		option.Score = report.Figure(math.NaN())
		options = append(options, option)
	}
	return options
}

func (a *portfolioAdviser) foresee(bar int, positions []float64) (foresight, bool) {
	if !a.distributional() {
		return noForesight(), false
	}
	a.advance(bar)
	weights := picked(positions, a.order)
	forecast, tail, volatility := a.tail(weights)
	tail.Reshape(&a.nextBar, forecast, a.settings.Alpha)
	a.nextBar.Affine(&a.scaled, volatility, 0)
	return foresight{
		VaR: volatility * tail.VaR, CVaR: volatility * tail.CVaR, nextBar: a.scaled,
		doubt: volatility * a.team.doubt(weights, a.settings.Alpha), unfamiliar: a.familiarity.strange(a.team.scene.Pooled()),
	}, true
}

func (a *portfolioAdviser) breaches(bar int) (breaches, forecasts int) {
	a.advance(bar)
	return a.record.breaches, a.record.forecasts
}
