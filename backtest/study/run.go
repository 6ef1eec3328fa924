package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/rivals"
)

// mostRefits bounds the models that one backtest keeps in memory.
const mostRefits = 2000

// Run walks forward: at each refit it trains on the bars so far, and trades the
// bars up to the next, beside the controls and the rivals.
func (s Study) Run(ctx context.Context) (*backtest.Record, error) {
	if err := s.validateForTraining(); err != nil {
		return nil, err
	}
	prices := s.Inputs.Prices
	from, err := s.firstTestedBar(minTrainingBars, "the first 250 bars are needed for training")
	if err != nil {
		return nil, err
	}
	calendar := openingCalendar(prices, from)
	s.Settings = s.Settings.resolved(calendar)
	plan := s.plan(calendar.BarsPerYear(), from, backtest.Schedule(from, prices.Len(), s.Settings.RefitEvery))
	if len(plan.Spans) > mostRefits {
		return nil, usagef("that makes %d refits and the most is %d: raise --refit-every", len(plan.Spans), mostRefits)
	}
	if err := s.checkTargets(ctx, plan); err != nil {
		return nil, err
	}

	var ends []int
	for _, span := range plan.Spans {
		ends = append(ends, span.From)
	}
	models, err := s.trainBefore(ctx, calendar.BarsPerYear(), ends...)
	if err != nil {
		return nil, err
	}
	all := sittings{plan: plan}
	for i, span := range plan.Spans {
		all.each = append(all.each, sitting{model: models[i], inputs: s.Inputs.before(span.To), last: span.From - 1, settings: s.Settings})
	}
	lineup, err := models[0].lineup(s.Settings, s.Inputs)
	if err != nil {
		return nil, err
	}
	return s.race(ctx, all, lineup)
}

// Test trades the bars after a model's training, without refitting it. Start
// the study's settings from the model's own.
func (s Study) Test(ctx context.Context, model *Model) (*backtest.Record, error) {
	one, lineup, err := s.sit(model)
	if err != nil {
		return nil, err
	}
	s.Settings = one.settings
	from, err := s.firstTestedBar(one.last+1, "the model was trained on the bars up to "+model.Clock.Format(model.To))
	if err != nil {
		return nil, err
	}
	plan := s.plan(model.BarsPerYear, one.last+1, []backtest.Span{{From: from, To: s.Inputs.Prices.Len()}})
	if err := s.checkTargets(ctx, plan); err != nil {
		return nil, err
	}
	return s.race(ctx, sittings{plan: plan, each: []sitting{one}}, lineup)
}

func (s Study) firstTestedBar(earliest int, reason string) (int, error) {
	prices, from := s.Inputs.Prices, max(earliest, s.Inputs.firstTarget())
	end := prices.Clock.Format(prices.Times[prices.Len()-1])
	if earliest >= prices.Len()-1 {
		return 0, fmt.Errorf("nothing is left to test: %s, and the prices end on %s", reason, end)
	}
	if !s.Settings.From.IsZero() {
		from = prices.Search(s.Settings.From)
	}
	switch {
	case from < earliest:
		return 0, fmt.Errorf("--from must be %s or later: %s", prices.Clock.Format(prices.Times[earliest]), reason)
	case from >= prices.Len()-1 && s.Settings.From.IsZero():
		return 0, fmt.Errorf("nothing is left to test: the targets start on the last bar, %s", end)
	case from >= prices.Len()-1:
		return 0, fmt.Errorf("--from %s leaves nothing to test: the prices end on %s", formatTime(s.Settings.From), end)
	}
	return from, nil
}

func (s Study) plan(barsPerYear float64, anchor int, spans []backtest.Span) backtest.Plan {
	return backtest.Plan{
		Prices: s.Inputs.Prices, Terms: s.Settings.Terms, Spans: spans,
		BarsPerYear: barsPerYearOf(s.Inputs.Prices.Times[spans[0].From:], barsPerYear),
		Rebalance:   s.Settings.Rebalance, Anchor: anchor, Window: s.Settings.TrainWindow,
	}
}

// race runs the lineup beside its rivals and gathers the record.
func (s Study) race(ctx context.Context, all sittings, lineup []entrant) (*backtest.Record, error) {
	plan, settings := all.plan, s.Settings
	var strategies []backtest.Strategy
	for _, e := range lineup {
		strategies = append(strategies, all.strategy(e, wholeTeam))
	}
	own := s.ownRivals(plan)
	strategies = append(strategies, own.strategies()...)
	field := rivals.OneAsset
	if len(plan.Prices.Assets) > 1 {
		field = rivals.Portfolio
	}
	strategies = append(strategies, field(plan, settings.Alpha, settings.CVaRLimit)...)
	shown := len(strategies)
	if settings.Seeds > 1 {
		for member := range settings.Seeds {
			strategies = append(strategies, all.strategy(lineup[0], member))
		}
	}
	tracks, err := backtest.Run(ctx, plan, strategies...)
	if err != nil {
		return nil, err
	}
	hindsight, err := backtest.Run(ctx, plan, rivals.SameExposure(plan.Terms, tracks[0]))
	if err != nil {
		return nil, err
	}

	record := s.newRecord(plan)
	record.Tracks = slices.Concat(tracks[:shown], hindsight)
	record.Insight.Seeds = tracks[shown:]
	return record, s.addForecasts(record, all, lineup, own)
}

func (s Study) newRecord(plan backtest.Plan) *backtest.Record {
	record := &backtest.Record{
		Prices: plan.Tested(), BarsPerYear: plan.TestedPerYear(), Terms: plan.Terms,
		Alpha: s.Settings.Alpha, CVaRLimit: s.Settings.CVaRLimit, Settings: s.Settings.List(),
		Notes: append(s.Inputs.Cautions(), absenceNotes(plan.Prices, plan.From())...),
	}
	for _, span := range plan.Spans {
		record.Refits = append(record.Refits, plan.Prices.Times[span.From])
	}
	if s.Settings.PriorYears > 0 {
		record.Notes = append(record.Notes, fmt.Sprintf(
			"The agents shrink the mean return toward a Sharpe ratio of %g, with the weight of %g years. That suits assets with a risk premium; --prior-years 0 turns it off.",
			s.Settings.PriorSharpe, s.Settings.PriorYears))
	}
	return record
}
