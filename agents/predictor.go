package agents

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/flat"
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

// qOutputs lays out one row of a Q network's outputs: each action's return, then
// the state's value if it is dueling, then the outcome if it has one.
type qOutputs struct {
	returns, outcome head.Head
	actions          int
	dueling          bool
	// size counts the outputs of one action, and width those of a row.
	size, width int
}

func newQOutputs(s Settings, p Problem) qOutputs {
	q := qOutputs{returns: s.returnHead(), actions: p.Actions, dueling: s.Dueling}
	q.size = q.returns.Size()
	q.width = q.actions * q.size
	if q.dueling {
		q.width += q.size
	}
	if p.Market {
		q.outcome = s.outcomeHead()
	}
	if q.outcome != nil {
		q.width += q.outcome.Size()
	}
	return q
}

func (q *qOutputs) ofAction(out []float32, row, action int) []float32 {
	return out[row*q.width+action*q.size:][:q.size]
}

func (q *qOutputs) ofActions(out []float32, row int) []float32 {
	return out[row*q.width:][:q.actions*q.size]
}

func (q *qOutputs) ofValue(out []float32, row int) []float32 { return q.ofAction(out, row, q.actions) }

func (q *qOutputs) ofOutcome(out []float32, row int) []float32 {
	return flat.Row(out, row, q.width)[q.width-q.outcome.Size():]
}

// start makes the output layer give the same distributions for every state.
func (q *qOutputs) start(layer nn.Layer, start Start) {
	clear(layer.Weights)
	clear(layer.Biases)
	for action, d := range start.Returns {
		biases := q.ofAction(layer.Biases, 0, action)
		q.returns.Encode(biases, d)
		if q.dueling {
			addScaled(q.ofValue(layer.Biases, 0), 1/float32(q.actions), biases)
		}
	}
	if q.outcome != nil {
		q.outcome.Encode(q.ofOutcome(layer.Biases, 0), start.Outcome)
	}
}

// combine turns a dueling network's advantages into returns, in place:
// Z(a) = V + A(a) − mean A (Wang et al., 2016).
func (q *qOutputs) combine(out []float32) { q.exchange(out, -1/float32(q.actions), 1) }

// separate carries the returns' gradients back through combine, in place.
func (q *qOutputs) separate(grad []float32) { q.exchange(grad, 1, -1/float32(q.actions)) }

// exchange adds a multiple of every action's outputs to the value's, then one of the value's to every action's.
func (q *qOutputs) exchange(out []float32, toValue, toActions float32) {
	if !q.dueling {
		return
	}
	for row := range len(out) / q.width {
		for action := range q.actions {
			addScaled(q.ofValue(out, row), toValue, q.ofAction(out, row, action))
		}
		for action := range q.actions {
			addScaled(q.ofAction(out, row, action), toActions, q.ofValue(out, row))
		}
	}
}

func addScaled(dst []float32, scale float32, x []float32) {
	blas32.Implementation().Saxpy(len(dst), scale, x, 1, dst, 1)
}
