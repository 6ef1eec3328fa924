package explore

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/drl-trade/drl-trade/agents/replay"
	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/market/env"
)

// dynamics learns what an action does. An effect is the change in the
// observation and then the reward: the change is easier to learn than the next
// observation, which differs little between actions.
//
// The network's outputs are the standardised effect, the mean size of its own
// error on each part of that, and the log odds of termination.
type dynamics struct {
	flat.State
	spec            env.Spec
	net             *network
	memory          *memory // Rows of observation, coded action, effect, termination.
	states, effects *scaler
	inputs, targets []float32
}

func newDynamics(c Config) *dynamics {
	inputs, effects := c.Spec.Features+c.Spec.Actions+len(c.Spec.Low), c.Spec.Features+1
	d := &dynamics{
		spec:    c.Spec,
		net:     newNetwork(inputs, 2*effects+1, c.Seed),
		memory:  newMemory(inputs + effects + 1),
		states:  newScaler(c.Spec.Features),
		effects: newScaler(effects),
	}
	d.State = slices.Concat(d.net.state(), d.memory.state(), d.states.state(), d.effects.state())
	return d
}

// Observe implements [Observer].
func (d *dynamics) Observe(t replay.Transition, done bool, rng *rand.Rand) {
	action := env.Action{Index: t.Action}
	for _, control := range t.Controls {
		action.Controls = append(action.Controls, float64(control))
	}
	effect := append(slices.Clone(t.Next), t.Reward)
	for i, before := range t.Observation {
		effect[i] -= before
	}
	terminated := []float32{0}
	if done && t.Discount == 0 {
		terminated[0] = 1
	}
	d.states.add(t.Observation)
	d.effects.add(effect)
	d.memory.add(t.Observation, d.code(nil, action), effect, terminated)
	if d.memory.added >= batchRows && d.memory.added%updateEvery == 0 {
		d.learn(rng)
	}
}

func (d *dynamics) learn(rng *rand.Rand) {
	features, inputs, effects := d.spec.Features, d.net.mlp.Inputs(), d.spec.Features+1
	d.inputs, d.targets = d.inputs[:0], d.targets[:0]
	for range batchRows {
		row := d.memory.draw(rng)
		d.inputs = append(d.states.standardise(d.inputs, row[:features]), row[features:inputs]...)
		d.targets = append(d.effects.standardise(d.targets, row[inputs:][:effects]), row[inputs+effects])
	}
	d.net.update(d.inputs, func(row int, gradient, outputs []float32) {
		target := d.targets[row*(effects+1):]
		for i := range effects {
			miss := outputs[i] - target[i]
			gradient[i], gradient[effects+i] = miss, outputs[effects+i]-max(miss, -miss)
		}
		gradient[2*effects] = sigmoid(outputs[2*effects]) - target[effects]
	})
}

// code appends an action as the network reads it: one-hot, or controls between -1 and 1.
func (d *dynamics) code(dst []float32, action env.Action) []float32 {
	for i, control := range action.Controls {
		dst = append(dst, float32(2*(control-d.spec.Low[i])/(d.spec.High[i]-d.spec.Low[i])-1))
	}
	if !d.spec.Continuous() {
		dst = append(dst, make([]float32, d.spec.Actions)...)
		dst[len(dst)-d.spec.Actions+action.Index] = 1
	}
	return dst
}

func (d *dynamics) forecast(observation []float32, action env.Action) []float32 {
	d.inputs = d.code(d.states.standardise(d.inputs[:0], observation), action)
	return d.net.predict(d.inputs)
}

// apply writes the observation that a standardised effect leads to.
func (d *dynamics) apply(next, observation, effect []float32) {
	for i, before := range observation {
		next[i] = before + d.effects.restore(i, effect[i])
	}
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// Planner imagines transitions from a model that it learns, for the extra
// updates of Dyna (Sutton, 1991). It is not safe for concurrent use.
type Planner struct {
	*dynamics
	gamma float32
}

// NewPlanner returns a planner that has seen nothing yet.
func NewPlanner(c Config) *Planner { return &Planner{newDynamics(c), float32(c.Gamma)} }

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
