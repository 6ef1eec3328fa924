package explore

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents/replay"
	"github.com/drl-trade/drl-trade/market/env"
)

// epsilon takes a random action with probability ε. To continuous controls it
// adds normal noise, with a deviation of ε times half their range.
type epsilon struct {
	saved
	spec env.Spec
}

func (epsilon) Observe(replay.Transition, bool, *rand.Rand) {}

func (e epsilon) Act(s Situation, rng *rand.Rand) env.Action {
	if !e.spec.Continuous() && rng.Float64() < s.Epsilon {
		return e.spec.Sample(rng)
	}
	for i, control := range s.Greedy.Controls {
		low, high := e.spec.Low[i], e.spec.High[i]
		s.Greedy.Controls[i] = max(low, min(high, control+s.Epsilon*(high-low)/2*rng.NormFloat64()))
	}
	return s.Greedy
}
