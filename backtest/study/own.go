package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/rivals"
)

// ownLineup puts the user's targets, if there are any, in the place of the agent's
// rules. The agent then only forecasts, so its other controls have nothing to show.
func (in Inputs) ownLineup(lineup []entrant) ([]entrant, error) {
	if in.Targets == nil {
		return lineup, nil
	}
	if agent := lineup[0].team.learner.Agent; agent == methodOf(agent).greedyAgent() {
		return nil, usagef("%s learns means alone, so it cannot size --targets: choose another --agent", agent)
	}
	var sized []entrant
	for i, e := range lineup {
		if e.Name, e.Limited = backtest.Yours+"-cvar", true; e.team.blind {
			e.Name += backtest.PricesOnly
		}
		if i == 0 || e.team.blind {
			sized = append(sized, e)
		}
	}
	return sized, nil
}

// firstTarget is the bar at which a test of the user's targets starts by default, and 0 without any.
func (in Inputs) firstTarget() int {
	first, _ := in.targetSpan()
	return max(first, 0)
}

// checkTargets trades the user's targets as given, which needs no training, and
// refuses the first that the account cannot fund.
func (s Study) checkTargets(ctx context.Context, plan backtest.Plan) error {
	if s.Inputs.Targets == nil {
		return nil
	}
	tracks, err := backtest.Run(ctx, plan, s.Inputs.sizing(s.Settings).Targets.AsGiven(plan.Terms))
	for row := 0; err == nil && row < len(tracks[0].Target); row++ {
		err = s.checkFunded(plan.From()+row, tracks[0].Held[row], tracks[0].Target[row])
	}
	return err
}

// checkLastTarget does the same for a signal.
func (s Study) checkLastTarget(held []float64) error {
	if s.Inputs.Targets == nil {
		return nil
	}
	bar := s.Inputs.Prices.Len() - 1
	targets := s.Inputs.sizing(s.Settings).Targets
	for asset, standing := range targets.Standing(bar) {
		if standing == 0 {
			continue
		}
		if err := s.Inputs.checkCurrent(asset); err != nil {
			return err
		}
	}
	return s.checkFunded(bar, held, targets.Wanted(bar, s.Settings.Rebalance, held))
}

func (s Study) checkFunded(bar int, held, wanted []float64) error {
	err := rivals.CheckFunded(s.Settings.Terms, held, wanted)
	if err == nil {
		return nil
	}
	hint := "write targets as fractions, such as 0.5 or 50%"
	if slices.ContainsFunc(s.Inputs.Targets, func(series []float64) bool { return math.IsNaN(series[bar]) }) {
		hint = "give every asset a target, since one without keeps its position"
	}
	return fmt.Errorf("the targets for %s cannot be held: %w; raise it (for a model, when training), or %s", s.Inputs.timeOf(bar), err, hint)
}

// ownRivals are what the user's targets, features and forecasts add to a backtest.
type ownRivals struct {
	Study
	plan   backtest.Plan
	linear *rivals.Regression
}

func (s Study) ownRivals(plan backtest.Plan) ownRivals {
	own := ownRivals{Study: s, plan: plan}
	if len(s.Inputs.Features) > 0 {
		prior := syllabus{BarsPerYear: plan.BarsPerYear, PriorSharpe: s.Settings.PriorSharpe, PriorYears: s.Settings.PriorYears}
		own.linear = rivals.Linear{
			Plan: plan, Features: s.Inputs.Features, Alpha: s.Settings.Alpha, Limit: s.Settings.CVaRLimit, PriorShift: prior.priorShift,
		}.Walk()
	}
	return own
}

func (o ownRivals) strategies() []backtest.Strategy {
	var strategies []backtest.Strategy
	if o.Inputs.Targets != nil {
		sizing := o.Inputs.sizing(o.Settings)
		strategies = append(strategies, sizing.Targets.AsGiven(o.plan.Terms), sizing.ByGARCH(o.plan, o.Settings.Alpha))
	}
	if o.linear != nil {
		strategies = append(strategies, o.linear.Strategy())
	}
	return strategies
}

// forecastsAreFor says whose risk the forecasts of a backtest with targets are.
func (in Inputs) forecastsAreFor() string {
	if len(in.Targets) == 1 {
		return "The VaR and CVaR forecasts are for a full long position, not for your targets."
	}
	note := "The VaR and CVaR forecasts are for the book of yours-cvar, which is your targets scaled into the limit, not for your targets as given."
	if in.Forecasts != nil {
		note += " Your own forecasts were scaled alike."
	}
	return note
}

// addTo gives the record forecasts for the same positions as the agent's.
func (o ownRivals) addTo(record *backtest.Record, positions [][]float64) {
	if o.linear != nil {
		record.Forecasts = append(record.Forecasts, o.linear.Forecast(positions))
	}
	if first := o.Inputs.firstTarget(); o.Inputs.Targets != nil && first < o.plan.From() && o.Settings.From.IsZero() {
		record.Notes = append(record.Notes, fmt.Sprintf(
			"Your targets start on %s, but are tested from %s: the bars before that are for training.", o.Inputs.timeOf(first), o.Inputs.timeOf(o.plan.From())))
	}
	if o.Inputs.Targets != nil {
		record.Notes = append(record.Notes, o.Inputs.forecastsAreFor())
	}
	if o.Inputs.Forecasts == nil {
		return
	}
	yours := o.Inputs.ownForecast(o.plan, positions)
	if !slices.ContainsFunc(yours.VaR, func(v float64) bool { return !math.IsNaN(v) }) {
		record.Notes = append(record.Notes, "None of your forecasts falls on a tested bar.")
	}
	record.Forecasts = append(record.Forecasts, yours)
}
