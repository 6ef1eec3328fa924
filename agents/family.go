package agents

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

// Limits on what settings and a problem may ask for together.
const (
	maxParameters  = 20_000_000
	maxActivations = 50_000_000
)

// family is what differs between agents that pick actions and agents that give controls.
type family struct {
	// layouts gives the layer sizes of each part of a network.
	layouts    func(Settings, Problem) [][]int
	newLearner func(Training, *rand.Rand) learner
	// newPolicy acts on the networks' average. Noisy layers draw from noise, or stay quiet if it is nil.
	newPolicy func(networks []*Network, rule risk.Rule, noise *rand.Rand) policy
}

type learner interface {
	// update learns from b and fills its Errors. On a NaN it reports false and changes no weight.
	update(b *Batch, rate float64) (loss float64, ok bool)
	// live returns a network that shares the weights being trained.
	live() *Network
	// state lists what resuming must restore, as [snapshot] describes.
	state() []any
}

type policy interface {
	// decide returns the best action and, if actions are discrete, what is known of each.
	// Both are valid until the next call.
	decide(observation []float32) (env.Action, []risk.Choice)
}

func (s Settings) family() family {
	if s.Continuous() {
		return family{actorLayouts, newActorLearner, newActorPolicy}
	}
	return family{qLayouts, newQLearner, newQPolicy}
}

// Fits reports why the settings cannot be trained on the problem, if they cannot.
func (s Settings) Fits(p Problem) error {
	if err := s.Validate(); err != nil {
		return err
	}
	if err := p.validate(); err != nil {
		return err
	}
	switch {
	case s.Continuous() && p.Actions > 0:
		return fmt.Errorf("--agent %s gives continuous controls, and this task has discrete actions: try qrdqn", s.Agent)
	case !s.Continuous() && p.Actions == 0:
		return fmt.Errorf("--agent %s picks among discrete actions, and this task is continuous: try d4pg", s.Agent)
	case s.Continuous() && (s.Head == HeadExpectile || s.Dueling || s.Double || s.Noise > 0):
		return fmt.Errorf("--agent %s has no use for --head expectile, --dueling, --double or --noise", s.Agent)
	case !s.Continuous() && s.Actors > 1:
		return fmt.Errorf("--actors is for ddpg and d4pg, not %s", s.Agent)
	case len(s.InputScale) > p.Shape.Features:
		return fmt.Errorf("--input-scale has %d factors for %d features", len(s.InputScale), p.Shape.Features)
	}
	return s.checkSize(p)
}

// Size counts a network's weights, and the numbers that one batch takes on its way through.
func (s Settings) Size(p Problem) (parameters, activations int) {
	activations = s.Batch * p.Actions * p.Actions
	rows := s.Batch
	if p.isPortfolio() {
		rows *= p.Shape.Items
	}
	for _, sizes := range s.family().layouts(s, p) {
		parameters += nn.Config{Sizes: sizes}.NumParams()
		for _, size := range sizes {
			activations += rows * size
		}
	}
	return parameters, activations
}

func (s Settings) checkSize(p Problem) error {
	switch parameters, activations := s.Size(p); {
	case parameters > maxParameters:
		return fmt.Errorf("the network would have %d weights, and the limit is %d: lower --hidden", parameters, maxParameters)
	case activations > maxActivations:
		return errors.New("a batch would not fit in memory: lower --batch or --hidden")
	}
	return nil
}
