package study

import (
	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

const (
	// anchors is the number of positions at which Z is learned.
	anchors = 6
	// finePositions is the number to which it is interpolated when deciding.
	finePositions = 101
)

// single is the method for one asset: a Q learner over a grid of positions.
type single struct{}

func (single) greedyAgent() string { return "dqn" }

// learner regularises hard. A few thousand bars are soon memorised, and the tails shrink as they are.
func (single) learner(agent string, terms market.Terms) (agents.Settings, error) {
	s, err := agents.Preset(agent, "")
	s.Hidden, s.Steps, s.Batch = []int{64, 64}, 1000, 128
	s.LearningRate, s.FinalRate, s.WeightDecay = 2e-3, 0, 5
	s.Gamma, s.TargetEvery, s.TargetMix = 0.9, 20, 1
	// A Huber loss wider than the returns would learn expectiles, whose tails are too narrow.
	s.Kappa = 0
	s.Levels, s.Quantiles, s.OutcomeQuantiles = agents.LevelsTails, 16, 40
	if s.Head == agents.HeadCategorical {
		s.Quantiles, s.OutcomeQuantiles = 41, 81
	}
	_, most := terms.Bounds()
	s.SupportMin, s.SupportMax = -12*most, 12*most
	s.OutcomeMin, s.OutcomeMax = -8, 8
	return s, err
}

func (single) trainedRule(learner agents.Settings, rule risk.Rule) (risk.Rule, error) {
	if learner.Anchoring > 0 {
		return nil, usagef("--anchoring is for d4pg and ddpg, not %s", learner.Agent)
	}
	if learner.Target == agents.TargetMean || learner.Head == agents.HeadScalar {
		return nil, nil
	}
	if _, ok := rule.(risk.StaticCVaR); ok {
		return nil, usagef("on prices, static-cvar is applied when deciding: leave out --target policy")
	}
	return rule, nil
}

// singleState is what a team adapts between refits.
type singleState struct {
	Tracker market.Tracker  `json:"tracker"`
	Scalers []market.Scaler `json:"scalers,omitempty"`
	// Long corrects the lower tail of the next bar's return, and Short the upper.
	Long        risk.Ladder `json:"long,omitempty"`
	Short       risk.Ladder `json:"short,omitempty"`
	Edge        edge        `json:"edge"`
	Familiarity familiarity `json:"familiarity"`
}
