package study

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// singleAdviser replays a team from its last training bar, which is row 0.
type singleAdviser struct {
	briefing
	carry       market.Carry
	anchors     []float64
	edge        edge
	familiarity familiarity
	states      *market.States
	labels      []float64
	team        *committee
	menu        *menu
	// horizon is nil but for the static-cvar rule.
	horizon *horizon

	row         int
	long, short side
	mirrored    risk.Distribution
	scaled      risk.Distribution
}

func (single) advise(b briefing) (adviser, error) {
	var state singleState
	if err := json.Unmarshal(b.state, &state); err != nil {
		return nil, err
	}
	if err := state.check(b); err != nil {
		return nil, err
	}
	later := b.inputs.Prices.Slice(b.last, b.inputs.Prices.Len())
	returns := market.Returns(later.Assets[0])
	a := &singleAdviser{
		briefing: b, edge: state.Edge, familiarity: state.Familiarity, row: -1,
		carry: b.settings.Terms.Carry(b.barsPerYear), anchors: b.settings.Terms.Positions(anchors),
		states: state.Tracker.Follow(returns[1:], b.inputs.ownFeatures(0, b.last, state.Scalers)),
		labels: b.settings.Terms.Fill.Labels(later)[0],
		menu:   newMenu(b.settings.Terms),
	}
	a.team = newCommittee(b.networks, a.states)
	a.long.calibration, a.short.calibration = state.Long.At(b.settings.Alpha), state.Short.At(b.settings.Alpha)
	if rule, ok := b.rule.(risk.StaticCVaR); ok {
		a.horizon = &horizon{rule: rule, gamma: b.networks[0].Settings().Gamma, returns: returns}
	}
	return a, nil
}

func (s singleState) check(b briefing) error {
	width := market.PriceFeatures + len(b.inputs.Features)
	fits := len(s.Scalers) == len(b.inputs.Features) && s.Familiarity.fits(width) && len(b.inputs.Prices.Assets) == 1
	for _, network := range b.networks {
		problem := network.Problem()
		fits = fits && problem.Market && problem.Actions == anchors && problem.Shape.Size() == width &&
			network.HasOutcome() == (len(s.Long) > 0)
	}
	if !fits {
		return errors.New("its networks do not fit its description")
	}
	return s.Tracker.Validate()
}

func (a *singleAdviser) distributional() bool { return a.networks[0].HasOutcome() }

// advance goes through every bar up to this one: it learns from the outcome that each reveals, and then forecasts.
func (a *singleAdviser) advance(bar int) {
	for a.row < bar-a.last {
		a.row++
		if !a.distributional() {
			continue
		}
		if known := a.row - a.settings.Terms.Fill.Delay() - 1; known >= 0 {
			outcome := market.Label(a.labels[known], a.states.Sigma[known])
			a.long.resolve(outcome)
			a.short.resolve(-outcome)
		}
		outcome := a.team.outcome(a.row)
		outcome.Affine(&a.mirrored, -1, 0)
		a.long.issue(outcome)
		a.short.issue(a.mirrored)
		if a.horizon != nil {
			a.rule = a.horizon.advance(a.row, a.offer)
		}
	}
}

// offer lays out the choices at the current row.
func (a *singleAdviser) offer(held float64) *menu {
	returns, sigma := a.team.returns(a.row), a.states.Sigma[a.row]
	a.edge.temper(returns, a.anchors, a.edge.usualWorth(sigma, a.settings.Terms, a.carry, a.barsPerYear))
	a.menu.fill(held, sigma, a.edge.hurdle(held, sigma, a.settings.Terms, a.carry), returns, a.long.nextBar, a.short.nextBar)
	return a.menu
}

func (a *singleAdviser) decide(bar int, held []float64) []float64 {
	a.advance(bar)
	menu := a.offer(held[0])
	return []float64{menu.positions[a.rule.Choose(menu.choices)]}
}

func (a *singleAdviser) weigh(bar int, held []float64) []Option {
	a.advance(bar)
	menu := a.offer(held[0])
	chosen := a.rule.Choose(menu.choices)
	var options []Option
	for _, i := range menu.telling(chosen) {
		seen, _ := a.foresee(bar, menu.positions[i:i+1])
		option := newOption(menu.positions[i:i+1], menu.choices[i], seen, a.rule)
		option.Chosen, option.Cost = i == chosen, a.settings.Terms.MoveCost(held[0], menu.positions[i])
		options = append(options, option)
	}
	return options
}

func (a *singleAdviser) foresee(bar int, positions []float64) (foresight, bool) {
	if !a.distributional() {
		return noForesight(), false
	}
	a.advance(bar)
	side, level := &a.long, a.settings.Alpha
	if positions[0] < 0 {
		side, level = &a.short, 1-level
	}
	size, tail := math.Abs(positions[0])*a.states.Sigma[a.row], side.issued[len(side.issued)-1]
	side.nextBar.Affine(&a.scaled, size, 0)
	return foresight{
		VaR: size * tail.VaR, CVaR: size * tail.CVaR, nextBar: a.scaled,
		doubt: size * a.team.doubt(a.row, level), unfamiliar: a.familiarity.strange(a.states.Row(a.row)),
	}, true
}

func (a *singleAdviser) breaches(bar int) (breaches, forecasts int) {
	a.advance(bar)
	return a.long.breaches, a.long.forecasts
}
