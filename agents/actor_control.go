package agents

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

// unsaturate pulls the actor's outputs back from where tanh has no slope left to learn by.
const unsaturate = 0.01

// controlLearner is the actor-critic on a control task. The critic reads an
// observation and then the controls, each scaled to lie within ±1.
type controlLearner struct {
	actorCritic
	head head.Head

	actor, critic          nn.Workspace
	observations, controls []float32
	inputs, targets        []float32
	byOutput, byInput      []float32
	atoms                  head.Atoms
	choice                 risk.Choice
	order                  []int
}

func (l *controlLearner) update(b *Batch, rate float64) (loss float64, ok bool) {
	l.targets = append(l.targets[:0], l.follow(b.Next, l.parts[actorPart].target, l.parts[returnPart].target)...)
	l.teachActor(b)
	loss = l.teachCritic(b)
	return loss, l.descend(loss, rate)
}

// follow gives the critic's outputs for the controls that the actor chooses.
func (l *controlLearner) follow(observations []float32, actor, critic *nn.MLP) []float32 {
	l.observations = l.network.settings.scaleInputs(l.observations, observations, l.network.problem.Shape.Features)
	l.controls = append(l.controls[:0], actor.Forward(&l.actor, l.observations)...)
	return l.judge(critic, func(i int) float32 { return squash(l.controls[i]) })
}

// judge runs the critic on the latest observations, with the controls of all rows counted through.
func (l *controlLearner) judge(critic *nn.MLP, control func(i int) float32) []float32 {
	features, controls := l.network.problem.Shape.Size(), len(l.network.problem.Low)
	l.inputs = l.inputs[:0]
	for row := range len(l.observations) / features {
		l.inputs = append(l.inputs, rowOf(l.observations, row, features)...)
		for i := range controls {
			l.inputs = append(l.inputs, control(row*controls+i))
		}
	}
	return critic.Forward(&l.critic, l.inputs)
}

// teachActor is the deterministic policy gradient of the rule's score.
func (l *controlLearner) teachActor(b *Batch) {
	actor, critic, size := l.parts[actorPart].online, l.parts[returnPart].online, l.head.Size()
	out := l.follow(b.Observations, actor, critic)
	l.byOutput, l.byInput = resized(l.byOutput, len(out)), resized(l.byInput, len(l.inputs))
	for row := range b.Rows {
		l.scoreGradient(rowOf(l.byOutput, row, size), rowOf(out, row, size))
	}
	critic.InputGradient(&l.critic, l.byOutput, l.byInput)

	controls := actor.Outputs()
	for i, output := range l.controls {
		input := (i/controls+1)*critic.Inputs() - controls + i%controls
		slope := l.byInput[input] * (1 - l.inputs[input]*l.inputs[input])
		l.controls[i] = (unsaturate*output - slope) / float32(b.Rows)
	}
	actor.Backward(&l.actor, l.controls, nil)
}

// teachCritic holds Z(s, a) against r + γ·Z′(s′, π′(s′)), from the target networks.
func (l *controlLearner) teachCritic(b *Batch) (loss float64) {
	critic, size, p := l.parts[returnPart].online, l.head.Size(), &l.network.problem
	out := l.judge(critic, func(i int) float32 {
		low, high := float32(p.Low[i%len(p.Low)]), float32(p.High[i%len(p.Low)])
		return (2*b.Controls[i] - low - high) / max(high-low, 1e-30)
	})
	for row := range b.Rows {
		weight := b.Weights[row] / float32(b.Rows)
		l.head.Atoms(&l.atoms, rowOf(l.targets, row, size))
		f32.Affine(l.atoms.Values, l.atoms.Values, b.Discounts[row], b.Rewards[row])
		b.Errors[row] = weighLoss(l.head, rowOf(l.byOutput, row, size), rowOf(out, row, size), l.atoms, weight)
		loss += float64(weight * b.Errors[row])
	}
	critic.Backward(&l.critic, l.byOutput, nil)
	return loss
}

// scoreGradient overwrites grad with the derivative of the rule's score by a head's outputs.
// Past its limit, the cvar rule seeks less risk instead, as it does among discrete actions.
func (l *controlLearner) scoreGradient(grad, out []float32) {
	if l.rule == (risk.Mean{}) {
		l.head.MeanGradient(grad, out)
		return
	}
	l.head.Decode(&l.choice.Return, out)
	sign := 1.0
	if limit, ok := l.rule.(risk.CVaRLimit); ok && limit.Risk(l.choice) > limit.Limit {
		limit.RiskGradient(&l.slopes, l.choice)
		sign = -1
	} else {
		l.rule.ScoreGradient(&l.slopes, l.choice)
	}

	if l.network.settings.Head == HeadCategorical {
		mean := floats.Dot(l.choice.Return.Probs, l.slopes.Probs)
		for i, prob := range l.choice.Return.Probs {
			grad[i] = float32(sign * prob * (l.slopes.Probs[i] - mean))
		}
		return
	}
	// Decoding has sorted the quantiles, which may have crossed.
	l.order = l.order[:0]
	for i := range out {
		l.order = append(l.order, i)
	}
	slices.SortStableFunc(l.order, func(a, b int) int { return cmp.Compare(out[a], out[b]) })
	for rank, i := range l.order {
		grad[i] = float32(sign * l.slopes.Values[rank])
	}
}

func squash(output float32) float32 { return float32(math.Tanh(float64(output))) }

// actorPolicy gives the mean of its networks' controls. Their rule was settled in training.
type actorPolicy struct {
	networks  []*Network
	workspace nn.Workspace
	inputs    []float32
	controls  []float64
}

func newActorPolicy(networks []*Network, _ risk.Rule, _ *rand.Rand) policy {
	return &actorPolicy{networks: networks, controls: make([]float64, len(networks[0].problem.Low))}
}

func (a *actorPolicy) decide(observation []float32) (env.Action, []risk.Choice) {
	clear(a.controls)
	for _, n := range a.networks {
		a.inputs = n.settings.scaleInputs(a.inputs, observation, n.problem.Shape.Features)
		for i, output := range n.parts[actorPart].Forward(&a.workspace, a.inputs) {
			low, high := n.problem.Low[i], n.problem.High[i]
			a.controls[i] += (low + (high-low)*(1+float64(squash(output)))/2) / float64(len(a.networks))
		}
	}
	return env.Action{Controls: a.controls}, nil
}
