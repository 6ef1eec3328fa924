package risk_test

import (
	"testing"

	"github.com/drl-trade/drl-trade/risk"
)

func TestEachRuleMakesItsOwnChoice(t *testing.T) {
	choice := func(low, high float64) risk.Choice { return risk.Choice{Return: risk.Empirical([]float64{low, high})} }
	const safe, middling, wild = 0, 1, 2
	// Means 1, 2, 3; deviations 0.1, 2, 6; losses in the worse half −0.9, 0, 3.
	choices := []risk.Choice{choice(0.9, 1.1), choice(0, 4), choice(-3, 9)}
	for name, c := range map[string]struct {
		rule risk.Rule
		want int
	}{
		"mean":                     {risk.Mean{}, wild},
		"sharpe":                   {risk.Sharpe{}, safe},
		"variance":                 {risk.MeanVariance{Lambda: 0.2}, middling},         // 0.999, 1.6, −0.6
		"mean-cvar":                {risk.MeanCVaR{Alpha: 0.5, Lambda: 0.4}, middling}, // 0.96, 1.2, 0.6
		"cvar-greedy":              {risk.MeanCVaR{Alpha: 0.5, Lambda: 1}, safe},
		"a limit that binds":       {risk.CVaRLimit{Alpha: 0.5, Limit: 1}, middling},
		"a limit that is just met": {risk.CVaRLimit{Alpha: 0.5, Limit: 3}, wild},
		"a limit that none meets":  {risk.CVaRLimit{Alpha: 0.5, Limit: -5}, safe},
	} {
		if got := c.rule.Choose(choices); got != c.want {
			t.Errorf("%s chose %d, want %d", name, got, c.want)
		}
	}
}

func TestEveryRuleCountsTheCostAndKeepsTies(t *testing.T) {
	z := risk.Empirical([]float64{0, 1})
	for _, name := range risk.RuleNames() {
		rule, err := risk.NamedRule(name, risk.Params{Alpha: 0.05, Limit: 1})
		if err != nil {
			t.Fatal(err)
		}
		if got := rule.Choose([]risk.Choice{{Return: z, Cost: 0.01}, {Return: z}, {Return: z}}); got != 1 {
			t.Errorf("%s chose %d, want the first free one", name, got)
		}
	}
}

func TestTheLimitIsOnTheNextBar(t *testing.T) {
	choices := []risk.Choice{{Return: risk.Point(-9), NextBar: risk.Point(0)}, {Return: risk.Point(9), NextBar: risk.Point(-2)}}
	if got := (risk.CVaRLimit{Alpha: 0.05, Limit: 1}).Choose(choices); got != 0 {
		t.Errorf("chose %d, whose next bar is over the limit", got)
	}
}
