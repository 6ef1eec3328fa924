package market

import (
	"errors"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market/env"
)

// Trading is one asset's history as an [env.Env], for learners that must explore.
//
// An observation is the price features and then the position held. An action
// indexes the positions, and one index more keeps what is held. The reward is
// the account's return from this fill to the next, above the interest on cash,
// in units of σ. The end of the prices truncates; ruin terminates.
type Trading struct {
	terms     Terms
	carry     Carry
	positions []float64
	states    *States
	labels    []float64

	bar          int
	held, equity float64
	observation  []float32
}

// NewTrading offers the given positions in the one asset of prices.
func NewTrading(prices *data.Prices, terms Terms, positions []float64) (*Trading, error) {
	labels := terms.Fill.Labels(prices)
	if len(labels) != 1 || len(labels[0]) == 0 {
		return nil, errors.New("trading needs one asset, with enough bars to open and close a position")
	}
	return &Trading{
		terms: terms, carry: terms.Carry(prices.BarsPerYear()), positions: positions,
		states: new(Tracker).Follow(Returns(prices.Assets[0])[1:], nil), labels: labels[0],
	}, nil
}

// Spec implements [env.Env].
func (t *Trading) Spec() env.Spec {
	return env.Spec{Features: PriceFeatures + 1, Actions: len(t.positions) + 1}
}

// Reset starts at the first bar, in cash.
func (t *Trading) Reset(*rand.Rand) []float32 {
	t.bar, t.held = 0, 0
	t.equity = t.terms.Capital * (1 + t.carry.Interest*float64(t.terms.Fill.Delay())) // Cash earns until the first fill.
	return t.observe()
}

// Sigma is the unit of the next reward.
func (t *Trading) Sigma() float64 { return t.states.Sigma[t.bar] }

// Step implements [env.Env].
func (t *Trading) Step(action env.Action) env.Step {
	position, cost := t.held, 0.0
	if action.Index < len(t.positions) {
		position, cost = t.trade(t.positions[action.Index])
	}
	sigma, assetReturn := t.Sigma(), t.labels[t.bar]
	excess := t.carry.Net(position, assetReturn, cost)
	growth := 1 + t.carry.Interest + excess
	t.bar++
	t.equity *= growth
	t.held = 0
	if growth > 0 {
		t.held = position * (1 + assetReturn) / growth
	}
	return env.Step{Observation: t.observe(), Reward: excess / sigma, Terminated: growth <= 0, Truncated: t.bar == len(t.labels)}
}

// trade gives the position reached and its cost. As in the ledger, a purchase is
// cut to what cash and credit cover, but a short can always be closed.
func (t *Trading) trade(target float64) (position, cost float64) {
	terms := t.terms
	terms.Capital = t.equity
	if target != 0 {
		target = min(target, t.held+terms.Affordable(1-t.held, 1, terms.OrderFee/t.equity))
	}
	if IsDust(target-t.held, 1) {
		return t.held, 0
	}
	return target, terms.MoveCost(t.held, target)
}

func (t *Trading) observe() []float32 {
	t.observation = append(append(t.observation[:0], t.states.Row(t.bar)...), float32(t.held))
	return t.observation
}
