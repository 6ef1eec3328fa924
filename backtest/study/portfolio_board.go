package study

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents"
	actor "github.com/drl-trade/drl-trade/agents/portfolio"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// A board averages its networks' portfolios, and their distributions quantile by quantile.
// What it returns is valid until it is next asked the same thing.
type board struct {
	members []*actor.Allocator
	rule    risk.Rule
	scene   *market.Scene
	// aim is the actors' portfolio at the scene, before any limit.
	aim []float64

	averager
	meanOutcome, meanReturn risk.Distribution
}

func newBoard(networks []*agents.Network, rule risk.Rule) *board {
	returnCells, outcomeCells := cellCounts(networks[0])
	b := &board{rule: rule, meanOutcome: blank(outcomeCells), meanReturn: blank(returnCells)}
	for _, network := range networks {
		b.members = append(b.members, network.NewAllocator())
	}
	return b
}

func (b *board) see(scene *market.Scene) {
	if scene == b.scene {
		return
	}
	anchor, _ := scene.Anchor()
	b.scene, b.aim = scene, make([]float64, len(anchor))
	for _, member := range b.members {
		member.See(scene)
		floats.Add(b.aim, member.Weights(b.rule))
	}
	for asset := range b.aim {
		b.aim[asset] /= float64(len(b.members))
	}
	scene.Project(b.aim)
}

// yardstick is the portfolio on which forecasts are calibrated: the aim, or the
// anchor where that is cash. What is really held would not do, since a signal is
// told only today's.
func (b *board) yardstick() []float64 {
	if slices.ContainsFunc(b.aim, func(weight float64) bool { return weight != 0 }) {
		return b.aim
	}
	anchor, _ := b.scene.Anchor()
	return anchor
}

// outcome gives a portfolio's next return, in units of its volatility.
func (b *board) outcome(weights []float64) (_ risk.Distribution, volatility float64) {
	b.average(b.meanOutcome, len(b.members), func(member int) { volatility = b.members[member].Outcome(&b.decoded, weights) })
	return b.meanOutcome, volatility
}

// returns gives the Z that follows a portfolio.
func (b *board) returns(weights []float64) risk.Distribution {
	b.average(b.meanReturn, len(b.members), func(member int) { b.members[member].Return(&b.decoded, weights) })
	return b.meanReturn
}

// doubt is how far the members disagree about one quantile of the outcome.
func (b *board) doubt(weights []float64, level float64) float64 {
	return b.disagreement(level, len(b.members), func(member int) { b.members[member].Outcome(&b.decoded, weights) })
}
