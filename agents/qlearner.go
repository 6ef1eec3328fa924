package agents

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/nn"
)

// qLearner is Q-learning for every head: DQN, QR-DQN, C51, ER-DQN and the Rainbows.
type qLearner struct {
	*trainee
	outputs qOutputs
	rng     *rand.Rand
	// now is the online network at each row's state, and next the target network at
	// the state after. judge ranks the actions there: next itself, unless Q is double.
	now, next, judge *Predictor
	picker           picker
	ahead            head.Atoms
	backedUp, grad   []float32
}

func newQLearner(t Training, rng *rand.Rand) learner {
	s := t.Settings
	l := &qLearner{outputs: newQOutputs(s, t.Problem), rng: rng, picker: newPicker(t)}
	online := nn.New(nn.Config{Sizes: qLayouts(s, t.Problem)[0], Noise: float32(s.Noise)}, rng)
	if len(t.Start.Returns) > 0 {
		l.outputs.start(online.Layers()[len(s.Hidden)], t.Start)
	}
	l.trainee = newTrainee(s, online)
	predictor := func(weights *nn.MLP) *Predictor {
		return (&Network{settings: s, problem: t.Problem, parts: []*nn.MLP{weights}}).NewPredictor()
	}
	l.now, l.next = predictor(l.online), predictor(l.target)
	if l.judge = l.next; s.Double {
		l.judge = predictor(l.online)
	}
	return l
}

func (l *qLearner) live() *Network { return l.now.network }

func (l *qLearner) update(b *Batch, rate float64) (loss float64, ok bool) {
	l.now.predictNoisily(b.Observations, l.rng)
	l.next.predictNoisily(b.Next, l.rng)
	if l.judge != l.next {
		l.judge.predictNoisily(b.Next, l.rng)
	}
	l.grad = resized(l.grad, len(l.now.out))
	clear(l.grad)
	for row := range b.Rows {
		weight := b.Weights[row] / float32(b.Rows)
		l.picker.read(l.judge, b, row)
		if b.Actions == nil {
			b.Errors[row] = l.learnMarket(b, row, weight)
		} else {
			b.Errors[row] = l.learnMove(b, row, weight)
		}
		loss += float64(weight * b.Errors[row])
	}
	l.outputs.separate(l.grad)
	l.online.Backward(&l.now.workspace, l.grad, nil)
	return loss, finite(loss) && l.descend(rate)
}

// learnMove teaches the one action that a row took.
func (l *qLearner) learnMove(b *Batch, row int, weight float32) float32 {
	q, action := &l.outputs, b.Actions[row]
	l.lookAhead(row, l.picker.pick(nil))
	target := l.backUp(b.Rewards[row], b.Discounts[row])
	return weighLoss(q.returns, q.ofAction(l.grad, row, action), q.ofAction(l.now.out, row, action), target, weight)
}

// learnMarket teaches a row's every action, and its outcome. The actions
// together weigh as much as the outcome.
func (l *qLearner) learnMarket(b *Batch, row int, weight float32) (loss float32) {
	q, discount := &l.outputs, b.Discounts[row]
	share := 1 / float32(q.actions)
	grad, out := q.ofActions(l.grad, row), q.ofActions(l.now.out, row)
	seen := -1 // Most actions lead to the same next one, which is decoded once.
	for action, reward := range rowOf(b.Rewards, row, q.actions) {
		costs := rowOf(b.Costs, row*q.actions+action, q.actions)
		if best := l.picker.pick(costs); best != seen {
			l.lookAhead(row, best)
			seen = best
		}
		target := l.backUp(reward-discount*costs[seen], discount)
		loss += share * q.returns.Loss(rowOf(grad, action, q.size), rowOf(out, action, q.size), target)
	}
	f32.Affine(grad, grad, share*weight, 0)
	if q.outcome != nil {
		outcome := head.Atoms{Values: b.Outcomes[row : row+1], Probs: certain}
		loss += weighLoss(q.outcome, q.ofOutcome(l.grad, row), q.ofOutcome(l.now.out, row), outcome, weight)
	}
	return loss
}

var certain = []float32{1}

// lookAhead decodes the return of an action in a row's next state.
func (l *qLearner) lookAhead(row, action int) {
	l.outputs.returns.Atoms(&l.ahead, l.outputs.ofAction(l.next.out, row, action))
	l.backedUp = resized(l.backedUp, len(l.ahead.Values))
}

// backUp gives the Bellman target: reward + discount·Z, for the Z last looked ahead to.
func (l *qLearner) backUp(reward, discount float32) head.Atoms {
	f32.Affine(l.backedUp, l.ahead.Values, discount, reward)
	return head.Atoms{Values: l.backedUp, Probs: l.ahead.Probs}
}

// weighLoss returns a head's loss, and leaves its gradient times weight in grad.
func weighLoss(h head.Head, grad, out []float32, target head.Atoms, weight float32) float32 {
	loss := h.Loss(grad, out, target)
	f32.Affine(grad, grad, weight, 0)
	return loss
}
