package agents

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk"
)

// Predictor evaluates a network that picks among discrete actions. It owns the
// buffers, so each goroutine needs its own, and it allocates only to grow them.
type Predictor struct {
	network     *Network
	outputs     qOutputs
	workspace   nn.Workspace
	inputs, out []float32
}

// NewPredictor returns a predictor of the network, which must have discrete actions.
func (n *Network) NewPredictor() *Predictor {
	return &Predictor{network: n, outputs: newQOutputs(n.settings, n.problem)}
}

// Predict evaluates any number of observations, laid end to end. The other methods read its rows.
func (p *Predictor) Predict(observations []float32) {
	p.inputs = p.network.settings.scaleInputs(p.inputs, observations, p.network.problem.Shape.Features)
	p.out = p.network.parts[0].Forward(&p.workspace, p.inputs)
	p.outputs.combine(p.out)
}

// Mean is the expected discounted return of an action.
func (p *Predictor) Mean(row, action int) float64 {
	return float64(p.outputs.returns.Mean(p.outputs.ofAction(p.out, row, action)))
}

// Return writes the distribution of an action's discounted return to dst, reusing its slices.
func (p *Predictor) Return(dst *risk.Distribution, row, action int) {
	p.outputs.returns.Decode(dst, p.outputs.ofAction(p.out, row, action))
}

// Outcome writes the distribution of the next bar to dst, reusing its slices.
// It is empty unless the network [Network.HasOutcome].
func (p *Predictor) Outcome(dst *risk.Distribution, row int) {
	if p.outputs.outcome == nil {
		dst.Values, dst.Probs = dst.Values[:0], dst.Probs[:0]
		return
	}
	p.outputs.outcome.Decode(dst, p.outputs.ofOutcome(p.out, row))
}

// predictNoisily is Predict with fresh noise in any noisy layers.
func (p *Predictor) predictNoisily(observations []float32, rng *rand.Rand) {
	p.network.parts[0].SampleNoise(&p.workspace, rng)
	p.Predict(observations)
}

// describe writes each action's return to its choice.
func (p *Predictor) describe(choices []risk.Choice, row int) {
	for action := range choices {
		p.Return(&choices[action].Return, row, action)
	}
}
