package agents

import (
	"math"

	"github.com/drl-trade/drl-trade/internal/nn"
)

// trainee is a network in training, with its optimiser and the slow copy that gives its targets.
type trainee struct {
	online, target *nn.MLP
	optimiser      *nn.AdamW
	settings       Settings
}

func newTrainee(s Settings, online *nn.MLP) *trainee {
	optimiser := nn.NewAdamW(online, s.LearningRate, s.WeightDecay)
	optimiser.Epsilon = s.AdamEpsilon
	return &trainee{online: online, target: online.Clone(), optimiser: optimiser, settings: s}
}

// descend applies the online network's gradients. If they are not finite it reports false and changes nothing.
func (t *trainee) descend(rate float64) bool {
	if !finite(t.online.ClipGradients(t.settings.ClipNorm)) {
		return false
	}
	t.optimiser.Rate = rate
	t.optimiser.Step(t.online)
	switch {
	case t.optimiser.Steps%t.settings.TargetEvery != 0:
	case t.settings.TargetMix == 1:
		copy(t.target.Params, t.online.Params)
	default:
		t.target.Follow(t.online, float32(t.settings.TargetMix))
	}
	return true
}

func (t *trainee) state() []any {
	return []any{t.online.Params, t.target.Params, t.optimiser.Mean, t.optimiser.Square, &t.optimiser.Steps}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
