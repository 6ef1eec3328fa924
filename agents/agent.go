package agents

import (
	"errors"
	"math/rand/v2"
	"reflect"

	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

// Agent acts as [Solve] did when it scored its networks, in an environment that
// the caller runs. It is not safe for concurrent use.
type Agent struct {
	rollout rollout
	told    *toldEnv
}

// NewAgent takes the networks of a [Solution], and the rule of its task.
func NewAgent(networks []*Network, rule risk.Rule) (*Agent, error) {
	if len(networks) == 0 {
		return nil, errors.New("an agent needs a network")
	}
	p := networks[0].problem
	for _, network := range networks {
		if p.Market || !reflect.DeepEqual(network.problem, p) {
			return nil, errors.New("an agent's networks must all come from one control task")
		}
	}
	told := &toldEnv{spec: env.Spec{Features: p.Shape.Size(), Actions: p.Actions, Low: p.Low, High: p.High}}
	task, err := Task{NewEnv: func() env.Env { return told }, Settings: networks[0].settings, Rule: rule}.carryingThreshold()
	if err != nil {
		return nil, err
	}
	a := &Agent{rollout: task.newRollout(networks...), told: told}
	if _, ok := a.rollout.world.(*thresholdEnv); ok {
		told.spec.Features-- // The networks' last feature is the threshold.
	}
	return a, nil
}

// Spec is that of the environment that the agent was trained in.
func (a *Agent) Spec() env.Spec { return a.told.spec }

// Begin acts on the first observation of an episode. An action's controls are valid until the next call.
func (a *Agent) Begin(observation []float32) env.Action {
	a.told.step = env.Step{Observation: observation}
	a.rollout.begin(0)
	a.rollout.setThreshold(a.rollout.pickThreshold(nil))
	return a.act()
}

// Continue acts on a later observation. Only a [risk.Thresholded] rule heeds the reward that came with it.
func (a *Agent) Continue(observation []float32, reward float64) env.Action {
	if a.rollout.observation == nil {
		return a.Begin(observation)
	}
	a.told.step = env.Step{Observation: observation, Reward: reward}
	a.rollout.take(env.Action{})
	return a.act()
}

func (a *Agent) act() env.Action {
	return a.rollout.policy.decide(a.rollout.observation)
}

// toldEnv repeats what the caller's environment did.
type toldEnv struct {
	spec env.Spec
	step env.Step
}

func (e *toldEnv) Spec() env.Spec             { return e.spec }
func (e *toldEnv) Reset(*rand.Rand) []float32 { return e.step.Observation }
func (e *toldEnv) Step(env.Action) env.Step   { return e.step }
