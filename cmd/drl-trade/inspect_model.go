package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/show"
)

func describeTradingModel(cmd *cobra.Command, path string, model *study.Model, notes []string) error {
	s, out := model.Settings, cmd.OutOrStdout()
	from, to := model.Clock.Stamp(model.From), model.Clock.Stamp(model.To)
	if wantsJSON(cmd) {
		return show.JSON(out, map[string]any{
			"model": path, "agent": s.Agent, "assets": model.Assets, "features": append([]string{}, model.Features...),
			"period":     map[string]any{"from": from, "to": to, "bars": model.Bars, "bars_per_year": model.BarsPerYear},
			"cvar_limit": s.CVaRLimit, "alpha": s.Alpha, "settings": s, "learner": model.Learner(),
			"answers": append([]data.Answer{}, model.Answers...), "teams": model.Ensembles(), "notes": append([]string{}, notes...),
		})
	}
	show.Fact(out, "Model", "%s", path)
	show.Fact(out, "Assets", "%s", strings.Join(model.Assets, ", "))
	if len(model.Features) > 0 {
		show.Fact(out, "Features", "%s", strings.Join(model.Features, ", "))
	}
	if len(model.Answers) > 0 {
		show.Fact(out, "Answers", "%s", describeAnswers(model))
	}
	show.Fact(out, "Trained", "%s to %s, %s bars, %.0f a year", from, to, show.Count(model.Bars), model.BarsPerYear)
	show.Fact(out, "Networks", "%d each of %s, with %s", s.Seeds, show.List(model.Ensembles()), describeLearner(model.Learner()))
	show.Fact(out, "Rule", "%s", describeRule(s))
	show.Fact(out, "Limit", "a mean loss of %s over the worst %s of bars, for the cvar rule", show.Loss(s.CVaRLimit), show.Exact(s.Alpha))
	show.Fact(out, "Account", "%s", report.DescribeTerms(s.Terms))
	show.Fact(out, "Prior", "a Sharpe ratio of %g, with the weight of %g years", s.PriorSharpe, s.PriorYears)
	for _, text := range notes {
		show.Fact(out, "Note", "%s", text)
	}
	return nil
}

// describeAnswers writes what a model remembers as the flags that said it.
func describeAnswers(model *study.Model) string {
	var flags []string
	for _, a := range model.Answers {
		bar := a.Asset + "@" + model.Clock.Format(a.From)
		switch {
		case a.Ratio > 0:
			flags = append(flags, fmt.Sprintf("--split %s=%g", bar, a.Ratio))
		case a.To.After(a.From):
			flags = append(flags, "--drop "+bar+".."+model.Clock.Format(a.To))
		default:
			flags = append(flags, "--drop "+bar)
		}
	}
	return strings.Join(flags, " ")
}

func describeRule(s study.Settings) string {
	text := strings.Join(s.Policies, ", ")
	if s.Lambda != nil {
		text += fmt.Sprintf("; --lambda %g", *s.Lambda)
	}
	if s.Rebalance > 1 {
		text += fmt.Sprintf("; a decision every %d bars", s.Rebalance)
	}
	return text
}

func describeLearner(learner agents.Settings) string {
	var widths []string
	for _, width := range learner.Hidden {
		widths = append(widths, strconv.Itoa(width))
	}
	return fmt.Sprintf("hidden layers of %s and %s steps", strings.Join(widths, "×"), show.Count(learner.Steps))
}
