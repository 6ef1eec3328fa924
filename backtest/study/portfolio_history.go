package study

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents"
	actor "github.com/drl-trade/drl-trade/agents/portfolio"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// portfolioHistory is the source of one network's batches.
type portfolioHistory struct {
	*portfolioLesson
	moves []move
	// shift makes the surprises average 0, so that the networks cannot undo the prior.
	shift          float64
	means, scratch []float64
}

// move implements [actor.Transition] for one bar.
type move struct {
	*portfolioHistory
	bar int
}

func newPortfolioHistory(l *portfolioLesson, bars []int) *portfolioHistory {
	assets := len(l.state.Assets)
	h := &portfolioHistory{portfolioLesson: l, means: make([]float64, assets), scratch: make([]float64, assets)}
	surprises, total, count := make([]float64, assets), 0.0, 0.0
	for _, bar := range bars {
		m := move{h, bar}
		h.moves = append(h.moves, m)
		m.Residuals(surprises)
		total += floats.Sum(surprises)
		count += float64(floats.Count(func(sigma float64) bool { return sigma > 0 }, h.scratch))
	}
	h.shift = -total / count
	return h
}

func (h *portfolioHistory) transitions() []actor.Transition {
	transitions := make([]actor.Transition, len(h.moves))
	for i := range h.moves {
		transitions[i] = &h.moves[i]
	}
	return transitions
}

// start is the answer that ignores the state: the distributions of holding the anchor.
func (h *portfolioHistory) start() agents.Start {
	outcomes, returns := make([]float64, len(h.moves)), make([]float64, len(h.moves))
	later := 0.0
	for i, m := range slices.Backward(h.moves) {
		scene := h.scenes.At(m.bar)
		anchor, volatility := scene.Anchor()
		scene.Expect(h.means, h.scratch)
		earned := m.Return(anchor)
		outcomes[i] = market.Label(earned-dot(anchor, h.means), volatility)
		later = market.Label(earned+h.shift*dot(anchor, h.scratch), volatility) + h.Learner.Gamma*later
		returns[i] = later
	}
	return agents.Start{Outcome: risk.Empirical(outcomes), Returns: []risk.Distribution{risk.Empirical(returns)}}
}

func (m move) CrossSections() (before, now, after actor.CrossSection) {
	return m.scenes.At(m.bar - 1), m.scenes.At(m.bar), m.scenes.At(m.bar + 1)
}

// Residuals leaves each asset's σ in scratch.
func (m move) Residuals(dst []float64) {
	m.scenes.At(m.bar).Expect(m.means, m.scratch)
	for asset, sigma := range m.scratch {
		if dst[asset] = 0; sigma > 0 {
			dst[asset] = market.Label(m.labels[m.bar][asset]-m.carry.Interest-m.means[asset], sigma) + m.shift
		}
	}
}

func (m move) Return(weights []float64) float64 {
	return dot(weights, m.labels[m.bar]) - m.carry.Interest*floats.Sum(weights)
}

// Cost takes the derivative by the drifted weights for that by the weights: they differ by one bar's return.
func (m move) Cost(gradient, weights, after []float64) float64 {
	m.carry.Drift(m.scratch, weights, m.labels[m.bar])
	return m.carry.Charge(gradient, weights) + m.Terms.TradeCost(gradient, m.scratch, after)
}

func (m move) Entry(gradient, weights, before []float64) {
	m.carry.Drift(m.scratch, before, m.labels[m.bar-1])
	m.Terms.TradeCost(gradient, weights, m.scratch)
}
