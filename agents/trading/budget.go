package trading

import (
	"cmp"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/internal/flagvalue"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/budget"
)

// The policies that keep a budget. They act alike, but static-cvar needs none to be stated.
const budgetPolicy, staticPolicy = "budget", "static-cvar"

func policyNames() []string { return append(risk.RuleNames(), budgetPolicy) }

// BudgetOptions are the ways in which a user states a budget. The zero value states none.
type BudgetOptions struct {
	// LossBudget is the most to lose from the start of a calendar period, and DrawdownBudget
	// the most to fall from the highest equity of the last one.
	LossBudget     float64 `json:"loss_budget,omitzero"`
	DrawdownBudget float64 `json:"drawdown_budget,omitzero"`
	// Per is empty for a year.
	Per budget.Per `json:"per,omitzero"`
}

// BudgetFlags binds the options to flags.
func (o *BudgetOptions) BudgetFlags() *pflag.FlagSet {
	f := flagvalue.NewSet()
	f.Var(flagvalue.PositiveFraction(&o.LossBudget, 0), "loss-budget", "most `loss` in a year (or --per), as 10%")
	f.Var(flagvalue.PositiveFraction(&o.DrawdownBudget, 0), "drawdown-budget", "most `fall` from the last period's highest equity, as 15%")
	f.Var(anyCase(&o.Per), "per", "the budget's `period`: year, quarter or month (default year)")
	return f
}

// StatedBudget gives the budget, if there is one.
func (o BudgetOptions) StatedBudget() (_ budget.Budget, stated bool) {
	b := budget.Budget{Kind: budget.Loss, Limit: o.LossBudget, Per: cmp.Or(o.Per, budget.Year)}
	if o.DrawdownBudget != 0 {
		b.Kind, b.Limit = budget.Drawdown, o.DrawdownBudget
	}
	return b, b.Limit != 0
}

// ValidateBudget refuses options that make no one budget.
func (o BudgetOptions) ValidateBudget() error {
	b, stated := o.StatedBudget()
	switch {
	case o.LossBudget != 0 && o.DrawdownBudget != 0:
		return usagef("give --loss-budget or --drawdown-budget, not both: a drawdown budget limits each period's loss too")
	case !stated && o.Per != "":
		return usagef("--per is the period of a budget: give --loss-budget or --drawdown-budget with it")
	case !stated:
		return nil
	}
	if err := b.Validate(); err != nil {
		return usagef("%v", err)
	}
	return nil
}

// KeepsBudget reports whether a policy sizes its positions by what is left of the budget.
func (s Settings) KeepsBudget(policy string) bool {
	return s.Rules[policy] == nil && (policy == budgetPolicy || policy == staticPolicy)
}

// Budget gives the budget in force under resolved settings, if any. Where static-cvar is
// given none, it keeps the CVaR limit compounded over a year by the root of time.
func (s Settings) Budget(barsPerYear float64) (_ budget.Budget, inForce bool) {
	b, stated := s.StatedBudget()
	if stated || !slices.ContainsFunc(s.Policies, s.KeepsBudget) {
		return b, stated
	}
	const places = 1000
	b.Limit = min(max(math.Round(-places*math.Expm1(-s.CVaRLimit*math.Sqrt(barsPerYear))), 1), places-1) / places
	return b, true
}

// LimitBesideBudget is the CVaR limit that binds beside the budget, and 0 unless both were stated.
func (s Settings) LimitBesideBudget() float64 {
	if _, stated := s.StatedBudget(); !stated || s.CVaRLimit == s.AssumedLimit {
		return 0
	}
	return s.CVaRLimit
}

// Limits reports whether a policy keeps within the CVaR limit.
func (s Settings) Limits(policy string) bool {
	if s.KeepsBudget(policy) {
		return s.LimitBesideBudget() > 0
	}
	rule, _ := s.Rule(policy)
	_, limited := risk.LimitOf(rule)
	return limited
}

// makeWayForBudget drops what a budget given now replaces of a model's settings.
func (s *Settings) makeWayForBudget(given *pflag.FlagSet) {
	if !given.Changed("loss-budget") && !given.Changed("drawdown-budget") {
		return
	}
	if _, stated := s.StatedBudget(); !stated {
		s.AssumedLimit = s.CVaRLimit // It was for another rule.
	}
	if !s.KeepsBudget(s.Policies[0]) {
		s.Policies = []string{budgetPolicy}
	}
	s.LossBudget, s.DrawdownBudget = 0, 0
}

// statedLimit tells a limit that was given from one that was assumed.
type statedLimit struct {
	pflag.Value
	settings *Settings
}

func (l statedLimit) Set(text string) error {
	l.settings.AssumedLimit = 0
	return l.Value.Set(text)
}
