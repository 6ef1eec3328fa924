package agents

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk"
)

// The parts of an actor-critic network. Only a portfolio's has the last two, and
// only one with a distributional head the very last.
const (
	actorPart = iota
	returnPart
	edgePart
	outcomePart
)

func actorLayouts(s Settings, p Problem) [][]int {
	layers := func(inputs, outputs int) []int { return slices.Concat([]int{inputs}, s.Hidden, []int{outputs}) }
	returns := s.returnHead().Size()
	if !p.isPortfolio() {
		return [][]int{layers(p.Shape.Size(), len(p.Low)), layers(p.Shape.Size()+len(p.Low), returns)}
	}
	layouts := [][]int{layers(p.Shape.Features+1, 1), layers(p.Traits, returns), layers(p.Shape.Features, 1)}
	if outcome := s.outcomeHead(); outcome != nil {
		layouts = append(layouts, layers(p.Traits, outcome.Size()))
	}
	return layouts
}

// Climbs reports why the agent's actor cannot learn to follow a rule, if it has an actor and cannot.
func (s Settings) Climbs(rule risk.Rule) error {
	if !s.Continuous() || rule == nil {
		return nil
	}
	if _, ok := rule.(risk.Differentiable); !ok {
		return fmt.Errorf("--agent %s follows a rule's gradient, and this --policy has none: choose cvar, variance, sharpe, mean-cvar or mean", s.Agent)
	}
	if s.Head == HeadScalar && rule != (risk.Mean{}) {
		return fmt.Errorf("--agent %s learns means alone, so it serves only --policy mean: try d4pg", s.Agent)
	}
	return nil
}

// actorCritic is what DDPG and D4PG share on every task: a deterministic actor that
// climbs a rule through the critic's distribution, and slow copies that give the targets.
type actorCritic struct {
	parts   []*trainee
	network *Network
	rule    risk.Differentiable
	slopes  risk.Gradient
}

func newActorLearner(t Training, rng *rand.Rand) learner {
	l := actorCritic{network: &Network{settings: t.Settings, problem: t.Problem}, rule: risk.Mean{}}
	if t.Rule != nil {
		l.rule = t.Rule.(risk.Differentiable) // Climbs has checked it.
	}
	for _, sizes := range actorLayouts(t.Settings, t.Problem) {
		online := nn.New(nn.Config{Sizes: sizes}, rng)
		l.parts, l.network.parts = append(l.parts, newTrainee(t.Settings, online)), append(l.network.parts, online)
	}
	// The critic's gradient has little noise to guard against, and decay would only bias the actor.
	l.parts[actorPart].optimiser.Decay = 0
	if t.Problem.isPortfolio() {
		return newPortfolioLearner(l, t.Start, rng)
	}
	return &controlLearner{actorCritic: l, head: t.Settings.returnHead()}
}

func (l *actorCritic) live() *Network { return l.network }

func (l *actorCritic) state() []any {
	var state []any
	for _, part := range l.parts {
		state = append(state, part.state()...)
	}
	return state
}

// descend applies every part's gradients, or none if the loss or any of them is not finite.
func (l *actorCritic) descend(loss, rate float64) bool {
	spoilt := func(part *trainee) bool { return !finite(part.online.ClipGradients(0)) }
	if !finite(loss) || slices.ContainsFunc(l.parts, spoilt) {
		return false
	}
	for _, part := range l.parts {
		part.descend(rate)
	}
	return true
}
