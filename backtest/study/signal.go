package study

import (
	"fmt"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/signal"
)

// Signal gives the decision that [Study.Test] would make at the last bar, with
// the same holding. Start the study's settings from the model's own.
func (s Study) Signal(model *Model, holding Holding) (*signal.Signal, error) {
	only, strategies, err := s.adopt(model)
	if err != nil {
		return nil, err
	}
	prices, settings := s.Inputs.Prices, s.Settings
	account, err := holding.Value(prices, settings.Terms)
	if err == nil {
		err = s.checkLastTarget(account.Held)
	}
	if err != nil {
		return nil, err
	}
	policy, err := s.policy(only, strategies[0].spec, 0, s.sizing())
	if err != nil {
		return nil, err
	}
	policy.Observe(s.Inputs.History())

	notes, err := s.checkSpending(strategies[0])
	if err != nil {
		return nil, err
	}
	bar := prices.Len() - 1
	decision := signal.Decision{Entry: strategies[0].Entry, Settings: settings, Targets: account.Held, Notes: append(notes, s.Inputs.Cautions()...)}
	due := bar == only.last || backtest.Plan{Rebalance: settings.Rebalance, Anchor: only.last + 1}.Decides(bar)
	if decision.Budgeted {
		if err := s.decideUnderBudget(&decision, only, policy, due); err != nil {
			return nil, err
		}
	} else if due {
		decision.Targets, decision.Options = policy.Decide(account.Held), policy.Options(account.Held)
	}
	if !due {
		decision.Notes = append(decision.Notes, fmt.Sprintf("No decision falls on this bar: there is one every %d, counted from the model's training.", settings.Rebalance))
	}
	decision.Risk, decision.HeldRisk = policy.Forecast(decision.Targets), policy.Forecast(account.Held)
	decision.Model = signal.ModelRecord{TrainedTo: model.Clock.Stamp(model.To), AgeBars: bar - only.last}
	decision.Model.Breaches, decision.Model.Forecasts = policy.Record()
	return signal.New(prices, account, decision), nil
}
