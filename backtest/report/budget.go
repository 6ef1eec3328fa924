package report

import (
	"fmt"
	"slices"
	"time"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/metrics"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk/budget"
)

// Budget is a backtest's budget, and what each strategy lost in each of its periods.
type Budget struct {
	budget.Budget
	History []BudgetPeriod `json:"history"`
}

// BudgetPeriod is one calendar period. Only the first and the last may not be Whole.
type BudgetPeriod struct {
	Start string `json:"start"`
	Whole bool   `json:"whole"`
	// Losses are keyed by strategy. Under a drawdown budget each is the deepest seen in the period.
	Losses map[string]Figure `json:"losses"`
}

// BudgetResult holds a strategy against the budget, whether or not it aimed to keep it.
type BudgetResult struct {
	// Budgeted is true of strategies that aim to.
	Budgeted bool `json:"budgeted"`
	// Periods counts those tested in part too, and PeriodsOver those that passed the budget.
	Periods     int `json:"periods"`
	PeriodsOver int `json:"periods_over"`
	// PeriodCVaR is the mean loss over the worst α of periods, and WorstPeriod the greatest.
	PeriodCVaR  Figure `json:"period_cvar"`
	WorstPeriod Figure `json:"worst_period"`
	// TimeInCash is the share of bars on which nothing was held.
	TimeInCash Figure `json:"time_in_cash"`
	// ChanceOver is the share of simulated periods that passed the budget, and SimulatedCVaR their PeriodCVaR.
	ChanceOver    Figure `json:"chance_over"`
	SimulatedCVaR Figure `json:"simulated_cvar"`

	// over names the periods that passed the budget.
	over []string
	// mostUsed is the greatest loss against the budget at any bar.
	mostUsed float64
}

func (r *BudgetResult) keepsBudget() bool { return r != nil && r.Budgeted }

// measureBudget is nil without a budget.
func measureBudget(record *backtest.Record, track *backtest.Track) *BudgetResult {
	if record.Budget == nil {
		return nil
	}
	statuses, periods := record.Against(record.Budget.Budget, track)
	gains := each(periods, func(p budget.Period) float64 { return -p.Loss })
	r := &BudgetResult{
		Budgeted: track.Budgeted, Periods: len(periods), PeriodCVaR: Figure(metrics.CVaR(gains, record.Alpha)), WorstPeriod: Figure(0 - slices.Min(gains)),
		ChanceOver: undefined(), SimulatedCVaR: undefined(),
	}
	for _, period := range periods {
		if period.Over {
			r.PeriodsOver, r.over = r.PeriodsOver+1, append(r.over, record.Budget.Per.Name(period.Start))
		}
	}
	for _, status := range statuses {
		r.mostUsed = max(r.mostUsed, status.Used)
	}
	for _, held := range track.Held[1:] {
		if market.Gross(held) == 0 {
			r.TimeInCash++
		}
	}
	r.TimeInCash /= Figure(len(track.Held) - 1)
	if simulated, ok := record.Budget.Simulated[track.Name]; ok {
		r.ChanceOver, r.SimulatedCVaR = Figure(simulated.ChanceOver), Figure(simulated.CVaR)
	}
	return r
}

func budgetOf(record *backtest.Record) *Budget {
	if record.Budget == nil {
		return nil
	}
	b := &Budget{Budget: record.Budget.Budget}
	for i, track := range record.Tracks {
		_, periods := record.Against(b.Budget, &record.Tracks[i])
		for j, period := range periods {
			if i == 0 {
				b.History = append(b.History, BudgetPeriod{period.Start.Format(time.DateOnly), period.Whole, map[string]Figure{}})
			}
			b.History[j].Losses[track.Name] = Figure(period.Loss)
		}
	}
	return b
}

// budgetTable leaves out the controls and the hindsight, which say nothing of budgets.
func (s *Summary) budgetTable() show.Table {
	rows := slices.DeleteFunc(slices.Clone(s.Strategies), func(r Strategy) bool {
		return !r.Budgeted && r.Role != backtest.Subject && r.Name != backtest.Benchmark && r.Name != backtest.Yours
	})
	per, tail := s.Budget.Per, show.Exact(s.Alpha)
	table := tableOf(rows,
		columnOf("Strategy", "", 0, func(r Strategy) string { return r.Name }),
		columnOf("Over", fmt.Sprintf("The %ss that passed the budget", per), 0, func(r Strategy) string { return fmt.Sprintf("%d of %d", r.PeriodsOver, r.Periods) }),
		columnOf("Worst "+tail, fmt.Sprintf("Mean loss of the worst %s of %ss", tail, per), 0, func(r Strategy) string { return show.Percent(r.PeriodCVaR, 1) }),
		columnOf("Worst", fmt.Sprintf("Greatest loss of a %s", per), 0, func(r Strategy) string { return show.Percent(r.WorstPeriod, 1) }),
		columnOf("Simulated", fmt.Sprintf("Share of simulated %ss that passed the budget", per), 0, func(r Strategy) string { return show.Percent(r.ChanceOver, 1) }),
		columnOf("In cash", "Share of bars with nothing held", 0, func(r Strategy) string { return show.Percent(r.TimeInCash, 0) }),
		columnOf("Turnover", "Times the equity traded in a year", 1, func(r Strategy) string { return show.Number(r.Turnover, 1) }),
	)
	for i, row := range rows {
		table.Rows[i].Strong = row.Role == backtest.Subject
	}
	return table
}

func (s *Summary) budgetText() string {
	if s.Budget == nil {
		return ""
	}
	return s.budgetTable().Text() + show.Lines(fmt.Sprintf("Over counts the %ss that passed the budget; Simulated is the chance of that.", s.Budget.Per))
}
