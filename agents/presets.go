package agents

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// AgentNames lists the agents that [Preset] knows.
func AgentNames() []string {
	return []string{"dqn", "qrdqn", "iqn", "c51", "erdqn", "rainbow", "qr-rainbow", "ddpg", "d4pg"}
}

var agentHeads = map[string]string{
	"dqn": HeadScalar, "qrdqn": HeadQuantile, "iqn": HeadImplicit, "c51": HeadCategorical, "erdqn": HeadExpectile,
	"rainbow": HeadCategorical, "qr-rainbow": HeadQuantile, "ddpg": HeadScalar, "d4pg": HeadQuantile,
}

// ExternalTask names the settings for an environment that is not one of ours.
const ExternalTask = "external"

// Preset returns an agent's settings for a control task, or its plain ones where task is empty.
func Preset(agent, task string) (Settings, error) {
	s := plainSettings()
	s.Agent = agent
	if task != "" {
		suit, ok := taskPresets[task]
		if !ok {
			names := strings.Join(slices.Sorted(maps.Keys(taskPresets)), ", ")
			return Settings{}, fmt.Errorf("unknown environment %q: choose from %s", task, names)
		}
		suit(&s)
	}
	head, ok := agentHeads[agent]
	if !ok {
		return Settings{}, fmt.Errorf("unknown agent %q: choose from %s", agent, strings.Join(AgentNames(), ", "))
	}
	s.Head = head
	if s.Continuous() {
		s.addActor()
	} else if strings.HasSuffix(agent, "rainbow") {
		s.addRainbow()
	}
	return s, nil
}

// addRainbow turns on the parts that Hessel et al. (2018) join to a distributional head.
func (s *Settings) addRainbow() {
	s.Double, s.Dueling = true, true
	s.Noise, s.EpsilonFinal = 0.5, 0
	s.Priority = 0.5
	s.NStep = max(s.NStep, 3)
}

// addActor turns on the parts that Barth-Maron et al. (2018) add to DDPG, but for the head.
func (s *Settings) addActor() {
	s.Actors, s.Priority, s.NStep = 4, 0.5, 3
	s.TrainEvery, s.TargetEvery, s.TargetMix = 1, 1, 0.01
	s.EpsilonFinal = 0.1
}

func plainSettings() Settings {
	return Settings{
		Hidden:    []int{64, 64},
		Quantiles: 25, Levels: LevelsEven, Kappa: 1, SupportMin: -10, SupportMax: 10,
		OutcomeQuantiles: 40, OutcomeMin: -10, OutcomeMax: 10,
		Gamma: 0.99, Target: TargetMean, TargetEvery: 100, TargetMix: 1,
		Steps: 50_000, Batch: 64, LearningRate: 1e-3, FinalRate: 1, AdamEpsilon: 1e-8, ClipNorm: 10,
		Actors: 1, TrainEvery: 2, Warmup: 1000, Replay: 100_000, NStep: 1,
		Explore: "epsilon", ExploreSteps: 8000, EpsilonFinal: 0.04,
		EvalEvery: 1000, EvalEpisodes: 30,
	}
}

// taskPresets suit the plain settings to each task, alike for every agent.
// Input scales enlarge or shrink features far from ±1, and supports span the discounted returns.
var taskPresets = map[string]func(*Settings){
	"cartpole": func(s *Settings) {
		s.InputScale = []float64{1, 1, 10, 1}
		s.SupportMin, s.SupportMax = 0, 100
		s.NStep = 3
		s.StopEarly, s.Goal = true, 500
	},
	"acrobot": func(s *Settings) {
		s.Steps = 100_000
		s.Gamma, s.SupportMin, s.SupportMax = 0.98, -50, 0
		s.NStep, s.FinalRate, s.EvalEvery = 5, 0.1, 2500
	},
	"mountaincar": func(s *Settings) {
		s.Steps = 120_000
		s.InputScale = []float64{1, 30}
		s.SupportMin, s.SupportMax = -100, 0
		s.NStep, s.FinalRate, s.EvalEvery = 3, 0.1, 2500
		s.Explore = "gaussian" // Random actions may never reach the top, and nothing pays before it.
		s.StopEarly, s.Goal = true, -103
	},
	ExternalTask: func(s *Settings) {
		s.Steps, s.Hidden = 200_000, []int{128, 128}
		s.SupportMin, s.SupportMax = -300, 300
		s.NStep, s.FinalRate, s.TargetEvery = 3, 0.1, 200
		s.ExploreSteps, s.EvalEvery, s.EvalEpisodes = 20_000, 10_000, 10
	},
	"gamble": suitTable, "chain": suitTable, "comeback": suitTable,
	"pendulum": func(s *Settings) {
		s.Steps = 20_000
		s.InputScale = []float64{1, 1, 0.25}
		s.Gamma, s.SupportMin, s.SupportMax = 0.98, -500, 0
	},
}

// suitTable is for the known-answer MDPs, where the whole distribution must come out right.
// Luck would decide among evaluations there, so the last network is the one kept.
func suitTable(s *Settings) {
	s.Steps, s.Warmup, s.ExploreSteps, s.EpsilonFinal = 10_000, 500, 2000, 0.2
	s.Hidden, s.Quantiles, s.Kappa = []int{32, 32}, 32, 0
	s.SupportMin, s.SupportMax = -8, 8
	s.LearningRate, s.FinalRate, s.EvalEvery = 3e-3, 0, 1_000_000
}
