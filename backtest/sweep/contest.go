package sweep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/stats"
)

// level is the accepted chance that a whole sweep calls any lucky trial significant.
const level = 0.05

// Contest judges the best of the trials that were tested on the same bars of the same data.
type Contest struct {
	// Name is short, and Assets complete.
	Name   string   `json:"name"`
	Assets []string `json:"assets"`
	Period Period   `json:"period"`
	// Candidates counts a strategy for each trial and policy.
	Candidates int `json:"candidates"`
	// Best has the highest Sharpe ratio. Rivals are those of its trial.
	Best   Best              `json:"best"`
	Rivals []report.Strategy `json:"rivals"`

	// DeflatedSharpe is the confidence that the best one's true Sharpe ratio is above
	// LuckiestSharpe, the highest to expect from so many candidates without skill.
	DeflatedSharpe report.Figure `json:"deflated_sharpe"`
	LuckiestSharpe report.Figure `json:"luckiest_sharpe"`
	// Overfitting is how often the best on half of the bars is below the median on the rest.
	Overfitting report.Figure `json:"overfitting_probability"`
	// CashP and HoldingP are the chances that luck would put some candidate as far
	// ahead of cash, and of holding the assets. AdjustedP is the greater, raised by
	// Holm's method for the sweep's other contests.
	CashP       report.Figure `json:"cash_p"`
	HoldingP    report.Figure `json:"holding_p"`
	AdjustedP   report.Figure `json:"adjusted_p"`
	Significant bool          `json:"significant"`
	Verdict     string        `json:"verdict"`

	cloud cloud
	// choices words the best trial's settings.
	choices string
}

// Best is a strategy and the trial that it ran in.
type Best struct {
	Trial int `json:"trial"`
	// Settings holds the trial's values in the grid.
	Settings map[string]string `json:"settings"`
	report.Strategy
}

// entries gather a contest, trial by trial.
type entries struct {
	Contest
	sharpes []float64
	folds   []stats.Folded
	added   []foldSums
	best    int
	record  stats.TrackRecord
}

// enter puts a trial in the contest for its period.
func enter(contests []*entries, trial int, r *result) []*entries {
	i := slices.IndexFunc(contests, func(e *entries) bool { return e.Period == r.Period })
	if i < 0 {
		i, contests = len(contests), append(contests, &entries{Contest: Contest{Period: r.Period}})
	}
	contests[i].add(trial, r)
	return contests
}

func (e *entries) add(trial int, r *result) {
	for _, row := range r.Strategies {
		e.cloud.add(row.Strategy)
		if row.Evidence == nil {
			continue
		}
		if len(e.sharpes) == 0 || row.Evidence.Record.Sharpe > e.record.Sharpe {
			e.best, e.record = len(e.sharpes), row.Evidence.Record
			e.Best, e.Rivals = Best{Trial: trial + 1, Strategy: row.Strategy}, rivalsIn(r)
		}
		e.sharpes = append(e.sharpes, row.Evidence.Record.Sharpe)
		e.folds, e.added = append(e.folds, row.Evidence.Folds), append(e.added, row.Evidence.Added)
	}
}

func rivalsIn(r *result) (rivals []report.Strategy) {
	for _, row := range r.Strategies {
		if row.Evidence == nil {
			rivals = append(rivals, row.Strategy)
		}
	}
	return rivals
}

func (e *entries) judge() Contest {
	c, variance := e.Contest, 0.0
	if c.Candidates = len(e.sharpes); c.Candidates > 1 {
		variance = stat.Variance(e.sharpes, nil)
	}
	c.LuckiestSharpe = report.Figure(stats.LuckiestSharpe(c.Candidates, variance) * math.Sqrt(c.Period.BarsPerYear))
	c.DeflatedSharpe = report.Figure(e.record.DeflatedSharpe(c.Candidates, variance))
	c.Overfitting = report.Figure(math.NaN())
	if floats.Min(e.sharpes) < floats.Max(e.sharpes) && c.Period.Bars >= 2*stats.Folds {
		c.Overfitting = report.Figure(stats.Overfitting(e.folds))
	}
	earned := make([]foldSums, len(e.folds))
	for i, folded := range e.folds {
		earned[i] = sumsOf(folded)
	}
	c.CashP, c.HoldingP = report.Figure(luckP(earned, e.best)), report.Figure(luckP(e.added, e.best))
	return c
}

// settle allows for the number of contests, since trying many assets or periods is a search too.
func settle(contests []Contest) {
	p := make([]float64, len(contests))
	for i, c := range contests {
		p[i] = float64(max(c.CashP, c.HoldingP))
	}
	for i, adjusted := range stats.Holm(p) {
		c := &contests[i]
		c.AdjustedP, c.Significant = report.Figure(adjusted), adjusted <= level
		c.Verdict = c.verdict(len(contests))
	}
}

func (c *Contest) benchmark() report.Strategy {
	return c.Rivals[slices.IndexFunc(c.Rivals, func(s report.Strategy) bool { return s.Name == backtest.Benchmark })]
}
