package agents

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

// StateRule is a rule that also reads the observation, as one must that carries
// a loss threshold in the state. Agents call ChooseAt in place of Choose.
type StateRule interface {
	risk.Rule
	ChooseAt(observation []float32, choices []risk.Choice) int
}

// choose applies a rule, or the mean where there is none.
func choose(rule risk.Rule, observation []float32, choices []risk.Choice) int {
	switch rule := rule.(type) {
	case nil:
		return risk.Mean{}.Choose(choices)
	case StateRule:
		return rule.ChooseAt(observation, choices)
	default:
		return rule.Choose(choices)
	}
}

// qPolicy applies a rule to an even mixture of its networks' distributions.
type qPolicy struct {
	predictors []*Predictor
	rule       risk.Rule
	noise      *rand.Rand
	choices    []risk.Choice
}

func newQPolicy(networks []*Network, rule risk.Rule, noise *rand.Rand) policy {
	p := &qPolicy{rule: rule, noise: noise, choices: make([]risk.Choice, networks[0].problem.Actions)}
	for _, network := range networks {
		p.predictors = append(p.predictors, network.NewPredictor())
	}
	return p
}

func (p *qPolicy) decide(observation []float32) (env.Action, []risk.Choice) {
	for _, predictor := range p.predictors {
		if p.noise != nil {
			predictor.predictNoisily(observation, p.noise)
		} else {
			predictor.Predict(observation)
		}
	}
	if len(p.predictors) == 1 {
		p.predictors[0].describe(p.choices, 0)
	} else {
		for action := range p.choices {
			p.choices[action].Return = p.mixture(action)
		}
	}
	return env.Action{Index: choose(p.rule, observation, p.choices)}, p.choices
}

func (p *qPolicy) mixture(action int) risk.Distribution {
	var one, all risk.Distribution
	for _, predictor := range p.predictors {
		predictor.Return(&one, 0, action)
		all.Values, all.Probs = append(all.Values, one.Values...), append(all.Probs, one.Probs...)
	}
	return risk.Weighted(all.Values, all.Probs)
}
