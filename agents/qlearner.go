package agents

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/risk"
)

// qLearner is Q-learning for every head: DQN, QR-DQN, C51, ER-DQN and the Rainbows.
type qLearner struct {
	batch   *Batch
	outputs qOutputs
	rng     *rand.Rand
	// now is the online network at each row's state, and next the target network at
	// the state after. ranker ranks the actions there: next itself, unless Q is double.
	now, next, ranker *Predictor
	selector          targetSelector
	ahead             head.Atoms
	backedUp, grad    []float32
}

func newQLearner(r *run) *qLearner {
	l := &qLearner{
		batch: r.batch, outputs: newQOutputs(r.Settings, r.Problem), rng: r.rng, selector: newTargetSelector(r.Training),
		now: r.online.NewPredictor(), next: r.target.NewPredictor(),
	}
	if len(r.Start.Returns) > 0 {
		l.outputs.start(r.online.parts[0].Layers()[len(r.Settings.Hidden)], r.Start)
	}
	if l.ranker = l.next; r.Settings.Double {
		l.ranker = r.online.NewPredictor()
	}
	return l
}

func (l *qLearner) Backward() (loss float64) {
	b := l.batch
	l.now.predictNoisily(b.Observations, l.rng)
	l.next.predictNoisily(b.Next, l.rng)
	if l.ranker != l.next {
		l.ranker.predictNoisily(b.Next, l.rng)
	}
	l.grad = flat.Resized(l.grad, len(l.now.out))
	clear(l.grad)
	for row := range b.Rows {
		weight := b.Weights[row] / float32(b.Rows)
		l.selector.read(l.ranker, b, row)
		if b.Actions == nil {
			b.Errors[row] = l.marketLoss(b, row, weight)
		} else {
			b.Errors[row] = l.actionLoss(b, row, weight)
		}
		loss += float64(weight * b.Errors[row])
	}
	l.outputs.separate(l.grad)
	l.now.network.parts[0].Backward(&l.now.workspace, l.grad, nil)
	return loss
}

// actionLoss is that of the one action that a row took.
func (l *qLearner) actionLoss(b *Batch, row int, weight float32) float32 {
	q, action := &l.outputs, b.Actions[row]
	l.lookAhead(row, l.selector.pick(nil))
	target := l.backUp(b.Rewards[row], b.Discounts[row])
	return head.WeightedLoss(q.returns, q.ofAction(l.grad, row, action), q.ofAction(l.now.out, row, action), target, weight)
}

// marketLoss is that of a row's every action, and its outcome. The actions
// together weigh as much as the outcome.
func (l *qLearner) marketLoss(b *Batch, row int, weight float32) (loss float32) {
	q, discount := &l.outputs, b.Discounts[row]
	share := 1 / float32(q.actions)
	grad, out := q.ofActions(l.grad, row), q.ofActions(l.now.out, row)
	seen := -1 // Most actions lead to the same next one, which is decoded once.
	for action, reward := range flat.Row(b.Rewards, row, q.actions) {
		costs := flat.Row(b.Costs, row*q.actions+action, q.actions)
		if best := l.selector.pick(costs); best != seen {
			l.lookAhead(row, best)
			seen = best
		}
		target := l.backUp(reward-discount*costs[seen], discount)
		loss += share * q.returns.Loss(flat.Row(grad, action, q.size), flat.Row(out, action, q.size), target)
	}
	f32.Affine(grad, grad, share*weight, 0)
	if q.outcome != nil {
		outcome := head.Atoms{Values: b.Outcomes[row : row+1], Probs: certain}
		loss += head.WeightedLoss(q.outcome, q.ofOutcome(l.grad, row), q.ofOutcome(l.now.out, row), outcome, weight)
	}
	return loss
}

var certain = []float32{1}

// lookAhead decodes the return of an action in a row's next state.
func (l *qLearner) lookAhead(row, action int) {
	l.outputs.returns.Atoms(&l.ahead, l.outputs.ofAction(l.next.out, row, action))
	l.backedUp = flat.Resized(l.backedUp, len(l.ahead.Values))
}

// backUp gives the Bellman target: reward + discount·Z, for the Z last looked ahead to.
func (l *qLearner) backUp(reward, discount float32) head.Atoms {
	f32.Affine(l.backedUp, l.ahead.Values, discount, reward)
	return head.Atoms{Values: l.backedUp, Probs: l.ahead.Probs}
}

// targetSelector chooses the next action of a Bellman target.
type targetSelector interface {
	// read takes in what ranker predicted for a row's next state.
	read(ranker *Predictor, b *Batch, row int)
	// pick returns the best action there, given the cost of each. Nil costs are zero.
	pick(costs []float32) int
}

func newTargetSelector(t Training) targetSelector {
	if t.Settings.Target == TargetMean {
		return make(meanSelector, t.Problem.Actions)
	}
	chooser, _ := t.Source.(NextChooser)
	return &ruleSelector{rule: t.Rule, chooser: chooser, choices: make([]risk.Choice, t.Problem.Actions)}
}

// meanSelector holds each action's mean, and so decodes nothing.
type meanSelector []float64

func (means meanSelector) read(ranker *Predictor, _ *Batch, row int) {
	for action := range means {
		means[action] = ranker.Mean(row, action)
	}
}

func (means meanSelector) pick(costs []float32) int {
	if costs == nil {
		return floats.MaxIdx(means)
	}
	best, highest := 0, math.Inf(-1)
	for action, cost := range costs[:len(means)] {
		if value := means[action] - float64(cost); value > highest {
			best, highest = action, value
		}
	}
	return best
}

// ruleSelector asks the source if it is a chooser, and otherwise the rule.
type ruleSelector struct {
	rule    risk.Rule
	chooser NextChooser

	row         int
	observation []float32
	choices     []risk.Choice
	outcome     risk.Distribution
}

func (p *ruleSelector) read(ranker *Predictor, b *Batch, row int) {
	p.row, p.observation = row, flat.Row(b.Next, row, len(b.Next)/b.Rows)
	ranker.describe(p.choices, row)
	ranker.Outcome(&p.outcome, row)
}

func (p *ruleSelector) pick(costs []float32) int {
	for action, cost := range costs {
		p.choices[action].Cost = float64(cost)
	}
	if p.chooser != nil {
		return p.chooser.ChooseNext(p.row, p.choices, p.outcome)
	}
	return choose(p.rule, p.observation, p.choices)
}
