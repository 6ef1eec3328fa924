package family

import (
	"slices"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// calibrationBars bounds the work of calibrating, which has forgotten all before them.
const calibrationBars = 10_000

// Calibrate tests what the networks learned on the bars that they left out, and then
// corrects both tails on the training bars, as a policy will on later ones.
func (d *qDataset) Calibrate(networks []*agents.Network, alpha float64) any {
	state, examples := d.state, d.examples[max(0, len(d.examples)-calibrationBars):]
	state.Edge = d.testEdge(networks)
	state.Outliers = newOutlierDistance(examples, func(e example) []float32 { return e.state })
	if !networks[0].HasOutcome() {
		return state
	}
	examples = slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.bar < forecast.SettlingBars })
	network := forecast.Network{Spec: forecast.Spec{Alpha: alpha, Delay: d.Terms.Fill.Delay()}}
	starts := d.pretrained(&network, examples)
	state.Blend, state.Patience = &blend{Network: network.State, Own: ownShare(d.trials(networks, examples, starts))}, usualPatience

	state.Long, state.Short = risk.NewLadder(alpha), risk.NewLadder(alpha)
	f := newQForecaster(networks, state, network.Spec)
	for i, e := range examples {
		f.setState(e.state, e.sigma, starts[i])
		state.Long.Learn(f.outcome, e.outcome)
		state.Short.Learn(f.mirrored, -e.outcome)
	}
	return state
}

// pretrained takes the network through the whole past, and gives its forecast at each example.
func (d *qDataset) pretrained(network *forecast.Network, examples []example) (starts []forecast.Forecast) {
	bar := 0
	for its := range market.NewFeed(d.Terms.Fill, d.past.Before(1)).Read(d.past) {
		network.Observe(its)
		if bar++; len(starts) < len(examples) && examples[len(starts)].bar == bar {
			start := network.Forecast(fullLong)
			start.Shape.Values = slices.Clone(start.Shape.Values)
			starts = append(starts, start)
		}
	}
	return starts
}

func (d *qDataset) trials(networks []*agents.Network, examples []example, starts []forecast.Forecast) (trials []trial) {
	members := newAverager(networks, (*agents.Network).NewPredictor, nil).members
	var own risk.Distribution
	for i, e := range examples {
		if member := d.leftOutBy(e.bar); member < len(members) && starts[i].Scale > 0 {
			members[member].Predict(e.state)
			members[member].Outcome(&own, 0)
			trials = append(trials, newTrial(e.bar, starts[i], e.sigma, own, e.outcome))
		}
	}
	return trials
}
