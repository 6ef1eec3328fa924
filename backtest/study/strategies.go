package study

import (
	"slices"

	"github.com/drl-trade/drl-trade/agents/trading"
	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/rivals"
	"github.com/drl-trade/drl-trade/data"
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
		// A model may name any rules, but targets are sized in two ways only.
		first := s.Settings.KeepsBudget(policies[0])
		other := slices.IndexFunc(policies, func(policy string) bool { return s.Settings.KeepsBudget(policy) != first })
		specs = slices.Compact([]trading.Spec{specs[0], specs[max(other, 0)]})
	}
	if len(s.Inputs.Features) > 0 {
		specs = append(specs, trading.Spec{Agent: agent, Policy: policies[0], PricesOnly: true})
	}
	for i, spec := range specs {
		entry := s.entryOf(spec)
		if i >= len(policies) || spec.PricesOnly {
			entry.Role = backtest.Control
		}
		if slices.Index(specs, spec) == i {
			list = append(list, strategySpec{entry, spec})
		}
	}
	return list, nil
}

func (s Study) entryOf(spec trading.Spec) backtest.Entry {
	entry := backtest.Entry{Name: spec.Name(), Role: backtest.Subject, Limited: s.Settings.Limits(spec.Policy), Budgeted: s.Settings.KeepsBudget(spec.Policy)}
	switch {
	case s.Inputs.Targets == nil:
	case entry.Budgeted:
		entry.Name = spec.Suffixed(backtest.Yours + "-budget")
	default:
		entry.Name, entry.Limited = spec.Suffixed(backtest.Yours+"-cvar"), true
	}
	return entry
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

// rivals lists the strategies that learn nothing. Where only a budget binds, none aims at the CVaR limit.
func (s Study) rivals(plan backtest.Plan, folds []fold, linear *rivals.Regression) (list []backtest.Strategy) {
	if sizing := s.sizing(); sizing != nil {
		list = append(list, sizing.AsGiven(plan.Terms), sizing.ByGARCH(plan, s.Settings.Alpha))
	}
	if linear != nil {
		list = append(list, linear.Strategy())
	}
	list = append(list, rivals.For(plan, s.Settings.Alpha, s.Settings.CVaRLimit)...)
	if !slices.ContainsFunc(s.Settings.Policies, func(policy string) bool { return !s.Settings.KeepsBudget(policy) || s.Settings.Limits(policy) }) {
		list = slices.DeleteFunc(list, func(rival backtest.Strategy) bool { return rival.Limited })
	}
	return append(s.budgetRivals(plan, folds), list...)
}
