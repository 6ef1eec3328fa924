package agents

import (
	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/internal/nn"
)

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

// distributions counts the actions, and any value and outcome.
func (q *qOutputs) distributions() int {
	if q.outcome == nil {
		return q.width / q.size
	}
	return (q.width-q.outcome.Size())/q.size + 1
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
			f32.AddScaled(q.ofValue(layer.Biases, 0), biases, 1/float32(q.actions))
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
			f32.AddScaled(q.ofValue(out, row), q.ofAction(out, row, action), toValue)
		}
		for action := range q.actions {
			f32.AddScaled(q.ofAction(out, row, action), q.ofValue(out, row), toActions)
		}
	}
}
