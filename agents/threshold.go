package agents

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

const (
	// widestThreshold stops a threshold, which each step divides by γ, once it is far beyond any return.
	widestThreshold = 1e4
	// randomThresholds is the share of training episodes that start from a random
	// threshold. Without them the network could not tell whether another would do better.
	randomThresholds = 0.5
)

// carryingThreshold turns a task under a [risk.Thresholded] rule into an ordinary one, whose
// state ends in the threshold and whose target follows the rule. It leaves others alone.
func (t Task) carryingThreshold() (Task, error) {
	carrier, ok := t.Rule.(risk.Thresholded)
	if !ok {
		return t, nil
	}
	rule := carrier.Objective()
	switch {
	case rule.Alpha >= 1:
		t.Rule = nil
		return t, nil
	case t.Settings.Head == HeadScalar || t.Settings.Continuous() || !(t.Settings.Gamma > 0 && rule.Alpha > 0):
		return t, errors.New("--policy static-cvar needs discrete actions, a distributional agent such as qrdqn, and --gamma and --alpha above 0")
	}
	inner, gamma := t.NewEnv, t.Settings.Gamma
	t.NewEnv = func() env.Env { return &thresholdEnv{Env: inner(), rule: rule, gamma: gamma} }
	t.Rule, t.Settings.Target = thresholdRule{carrier}, TargetPolicy
	return t, nil
}

// thresholdEnv adds the rule's threshold to each observation. It shows the
// inverse hyperbolic sine, which keeps large thresholds within a network's range.
type thresholdEnv struct {
	env.Env
	rule        risk.StaticCVaR
	gamma       float64
	observation []float32
}

func (e *thresholdEnv) Spec() env.Spec {
	spec := e.Env.Spec()
	spec.Features++
	return spec
}

func (e *thresholdEnv) Err() error { return env.Err(e.Env) }

func (e *thresholdEnv) Reset(rng *rand.Rand) []float32 {
	e.observation = append(append(e.observation[:0], e.Env.Reset(rng)...), 0)
	return e.set(0)
}

func (e *thresholdEnv) Step(action env.Action) env.Step {
	step := e.Env.Step(action)
	copy(e.observation, step.Observation)
	step.Observation = e.set(e.rule.After(step.Reward, e.gamma).Threshold)
	return step
}

// set moves the threshold, and returns the observation that shows it.
func (e *thresholdEnv) set(threshold float64) []float32 {
	e.rule.Threshold = max(-widestThreshold, min(widestThreshold, threshold))
	e.observation[len(e.observation)-1] = float32(math.Asinh(e.rule.Threshold))
	return e.observation
}

// thresholdRule reads its threshold from the observations of a thresholdEnv.
type thresholdRule struct{ risk.Thresholded }

func (r thresholdRule) ChooseAt(observation []float32, choices []risk.Choice) int {
	return r.ChooseGiven(math.Sinh(float64(observation[len(observation)-1])), choices)
}

// pickThreshold gives the threshold for the episode just begun: the best known, or at times
// a random one if there is a generator to explore with. It is 0 in a world without thresholds.
func (p *rollout) pickThreshold(exploring *rand.Rand) float64 {
	world, ok := p.world.(*thresholdEnv)
	if !ok {
		return 0
	}
	choicesAt := func(threshold float64) []risk.Choice {
		p.policy.decide(world.set(threshold))
		return p.policy.choices()
	}
	if exploring != nil && exploring.Float64() < randomThresholds {
		low, high := risk.ThresholdRange(choicesAt(0))
		return low + (high-low)*exploring.Float64()
	}
	return world.rule.Open(choicesAt).Threshold
}

// setThreshold sets the threshold, in a world that has one.
func (p *rollout) setThreshold(threshold float64) {
	if world, ok := p.world.(*thresholdEnv); ok {
		copy(p.observation, world.set(threshold))
	}
}

// score is what a policy's episodes are judged by: the mean of their returns or,
// where the rule is static CVaR, of the worst of them.
func (p *rollout) score(returns []float64) float64 {
	if world, ok := p.world.(*thresholdEnv); ok {
		return -risk.Empirical(returns).CVaR(world.rule.Alpha)
	}
	return stat.Mean(returns, nil)
}
