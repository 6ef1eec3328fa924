package study

import (
	"slices"

	"github.com/drl-trade/drl-trade/agents/trading"
	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/rivals"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/risk"
)

// strategySpec is a learned strategy, and its entry in the results.
type strategySpec struct {
	backtest.Entry
	spec trading.Spec
}

// strategies lists the policies asked for and then the controls that tell what each
// part added: the same learner without the rule, without distributions, and
// without the user's features. The settings must be resolved.
//
// The user's targets take the place of the agent's rules. It then only
// forecasts, so the first two controls have nothing to show.
func (s Study) strategies() (list []strategySpec, _ error) {
	agent, policies := s.Settings.Agent, s.Settings.Policies
	var specs []trading.Spec
	for _, policy := range policies {
		specs = append(specs, trading.Spec{Agent: agent, Policy: policy})
	}
	switch {
	case s.Inputs.Targets == nil:
		specs = append(specs, trading.Spec{Agent: agent, Policy: "mean"}, trading.Spec{Agent: trading.MeanAgent(agent), Policy: "mean"})
	case agent == trading.MeanAgent(agent):
		return nil, data.Usagef("%s learns means alone, so it cannot size --targets: choose another --agent", agent)
	default:
		specs = specs[:1]
	}
	if len(s.Inputs.Features) > 0 {
		specs = append(specs, trading.Spec{Agent: agent, Policy: policies[0], PricesOnly: true})
	}
	for i, spec := range specs {
		rule, _ := s.Settings.Rule(spec.Policy) // The settings are valid.
		entry := backtest.Entry{Name: spec.Name(), Role: backtest.Subject}
		if _, entry.Limited = risk.LimitOf(rule); s.Inputs.Targets != nil {
			entry.Name, entry.Limited = spec.Suffixed(backtest.Yours+"-cvar"), true
		}
		if i >= len(policies) || spec.PricesOnly {
			entry.Role = backtest.Control
		}
		if slices.Index(specs, spec) == i {
			list = append(list, strategySpec{entry, spec})
		}
	}
	return list, nil
}

// linear is the regression that sees the user's features, and nil without any.
func (s Study) linear(plan backtest.Plan) *rivals.Regression {
	if len(s.Inputs.Features) == 0 {
		return nil
	}
	return rivals.Linear{
		Plan: plan, Features: s.Inputs.Features, Alpha: s.Settings.Alpha, Limit: s.Settings.CVaRLimit, PriorShift: s.Settings.Prior(plan.BarsPerYear).Shift,
	}.Walk()
}

// rivals lists the strategies that learn nothing.
func (s Study) rivals(plan backtest.Plan, linear *rivals.Regression) (list []backtest.Strategy) {
	if sizing := s.sizing(); sizing != nil {
		list = append(list, sizing.AsGiven(plan.Terms), sizing.ByGARCH(plan, s.Settings.Alpha))
	}
	if linear != nil {
		list = append(list, linear.Strategy())
	}
	return append(list, rivals.For(plan, s.Settings.Alpha, s.Settings.CVaRLimit)...)
}
