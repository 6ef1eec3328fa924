package study

import (
	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// predictionRows is how many bars go through the networks at once.
const predictionRows = 128

// A committee averages networks' distributions quantile by quantile, in units of σ.
// What it returns is valid until it is next asked the same thing.
type committee struct {
	members []*agents.Predictor
	states  *market.States
	// from and to bound the rows last predicted.
	from, to int

	averager
	meanReturns []risk.Distribution
	meanOutcome risk.Distribution
}

func newCommittee(networks []*agents.Network, states *market.States) *committee {
	returnCells, outcomeCells := cellCounts(networks[0])
	c := &committee{states: states, meanOutcome: blank(outcomeCells)}
	for range anchors {
		c.meanReturns = append(c.meanReturns, blank(returnCells))
	}
	for _, network := range networks {
		c.members = append(c.members, network.NewPredictor())
	}
	return c
}

// predicted returns a row's place in the members' predictions.
func (c *committee) predicted(row int) int {
	if row < c.from || row >= c.to {
		c.from, c.to = row, min(row+predictionRows, c.states.Len())
		for _, member := range c.members {
			member.Predict(c.states.Rows(c.from, c.to))
		}
	}
	return row - c.from
}

// returns gives Z at each anchor position.
func (c *committee) returns(row int) []risk.Distribution {
	at := c.predicted(row)
	for anchor, mean := range c.meanReturns {
		c.average(mean, len(c.members), func(member int) { c.members[member].Return(&c.decoded, at, anchor) })
	}
	return c.meanReturns
}

// outcome gives the asset's return over the next bar.
func (c *committee) outcome(row int) risk.Distribution {
	at := c.predicted(row)
	c.average(c.meanOutcome, len(c.members), func(member int) { c.members[member].Outcome(&c.decoded, at) })
	return c.meanOutcome
}

// doubt is how far the members disagree about one quantile of the outcome.
func (c *committee) doubt(row int, level float64) float64 {
	at := c.predicted(row)
	return c.disagreement(level, len(c.members), func(member int) { c.members[member].Outcome(&c.decoded, at) })
}
