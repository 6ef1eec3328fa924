package study

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/risk"
)

// An averager takes the mean of distributions cell by cell.
type averager struct {
	decoded risk.Distribution
	cells   []float64
}

// average has decode write each member's distribution to decoded.
func (a *averager) average(mean risk.Distribution, members int, decode func(member int)) {
	a.cells = append(a.cells[:0], mean.Values...)
	clear(mean.Values)
	for member := range members {
		decode(member)
		a.decoded.CellMeans(a.cells, mean.Probs)
		floats.AddScaled(mean.Values, 1/float64(members), a.cells)
	}
}

// disagreement is the members' standard deviation about one quantile. It is NaN for a lone member.
func (a *averager) disagreement(level float64, members int, decode func(member int)) float64 {
	quantiles := make([]float64, members)
	for member := range members {
		decode(member)
		quantiles[member] = a.decoded.SmoothQuantile(level)
	}
	return stat.StdDev(quantiles, nil)
}

// cellCounts are the sizes of a team's averages.
func cellCounts(network *agents.Network) (returnCells, outcomeCells int) {
	if !network.HasOutcome() {
		return 1, 1
	}
	return network.Settings().Quantiles, network.Settings().OutcomeQuantiles
}

func blank(cells int) risk.Distribution {
	return risk.Distribution{Values: make([]float64, cells), Probs: head.Tailed(cells).Widths}
}
