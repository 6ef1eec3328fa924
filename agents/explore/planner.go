package explore

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents/replay"
)

// Planner imagines transitions from a model that it learns, for the extra
// updates of Dyna (Sutton, 1991). It is not safe for concurrent use.
type Planner struct {
	saved
	*dynamics
	gamma float32
}

// NewPlanner returns a planner that has seen nothing yet.
func NewPlanner(c Config) *Planner {
	model := newDynamics(c)
	return &Planner{saved: model.state(), dynamics: model, gamma: float32(c.Gamma)}
}

// Imagine keeps a transition's observation and overwrites the rest with one step
// of a random action. It adds normal noise of the size of the model's errors
// there: the mean outcome alone would teach that nothing is risky.
func (p *Planner) Imagine(t *replay.Transition, rng *rand.Rand) {
	action := p.spec.Sample(rng)
	t.Action = action.Index
	for i, control := range action.Controls {
		t.Controls[i] = float32(control)
	}

	outputs, effects := p.forecast(t.Observation, action), p.spec.Features+1
	deviationPerError := math.Sqrt(math.Pi / 2)
	for i, meanError := range outputs[effects : 2*effects] {
		outputs[i] += max(0, meanError) * float32(deviationPerError*rng.NormFloat64())
	}
	p.apply(t.Next, t.Observation, outputs)
	t.Reward, t.Discount = p.effects.restore(effects-1, outputs[effects-1]), p.gamma
	if rng.Float32() < sigmoid(outputs[2*effects]) {
		t.Discount = 0
	}
}
