package study

import (
	"cmp"
	"slices"

	"github.com/drl-trade/drl-trade/agents/trading"
	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/rivals"
	"github.com/drl-trade/drl-trade/data"
)

// A fold is one model at work on the bars after its training, the last of which is bar last.
type fold struct {
	model *Model
	last  int
}

// checkModel checks that a trained model can serve the study, and resolves the settings.
// It leaves out the controls that the model lacks.
func (s *Study) checkModel(model *Model) (fold, []strategySpec, error) {
	for _, check := range []func() error{s.Settings.Validate, func() error { return model.CheckSettings(s.Settings) }, s.Inputs.Validate} {
		if err := check(); err != nil {
			return fold{}, nil, err
		}
	}
	last, err := model.LastTrainingBar(s.Inputs.History())
	if err != nil {
		return fold{}, nil, err
	}
	s.Settings = s.Settings.Resolved(s.Inputs.Prices)
	if err := cmp.Or(model.CheckPolicies(s.Settings), s.checkBudget(model.BarsPerYear)); err != nil {
		return fold{}, nil, err
	}
	strategies, err := s.strategies()
	return fold{model, last}, slices.DeleteFunc(strategies, func(strategy strategySpec) bool { return !model.Serves(s.Settings, strategy.spec) }), err
}

// policy starts a fold's model from its last training bar. A member of 0 is the whole ensemble.
func (s Study) policy(f fold, spec trading.Spec, member int, sizing *rivals.Sizing) (*trading.Policy, error) {
	use := trading.Use{Settings: s.Settings, Spec: spec, Member: member}
	if sizing != nil {
		use.Targets = sizing
	}
	return f.model.Policy(use, s.Inputs.History().Before(f.last+1))
}

// learned lets each fold's model decide over its span of the plan.
func (s Study) learned(plan backtest.Plan, folds []fold, strategy strategySpec, member int) backtest.Strategy {
	if strategy.Budgeted {
		return s.learnedUnderBudget(plan, folds, strategy, member)
	}
	sizing := s.sizingFor(plan, strategy)
	return backtest.Strategy{Entry: strategy.Entry, Fit: func(past *data.Prices) (backtest.Policy, error) {
		policy, err := s.policy(folds[plan.SpanAfter(past)], strategy.spec, member, sizing)
		decide := backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
			policy.Observe(s.Inputs.History().Before(past.Len()))
			return policy.Decide(held)
		})
		return backtest.LimitedPolicy{Policy: decide, Overrun: s.overrun(strategy.Entry, policy)}, err
	}}
}

// overrun is nil unless the CVaR limit is all that a strategy keeps.
func (s Study) overrun(entry backtest.Entry, policy *trading.Policy) backtest.Overrun {
	if !entry.Limited || entry.Budgeted {
		return nil
	}
	return func(weights []float64) float64 { return policy.Forecast(weights).CVaR - s.Settings.CVaRLimit }
}
