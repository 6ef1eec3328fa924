package risk_test

import (
	"math"
	"testing"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/risk"
)

// plain hides all that a rule can do but choose.
type plain struct{ risk.Rule }

// capped is a rule of one's own with a limit.
type capped struct{ risk.Mean }

func (capped) RiskLimit() risk.CVaRLimit { return risk.CVaRLimit{Alpha: 0.05, Limit: 0.02} }

func TestAnOwnRulesAversionIsMeasured(t *testing.T) {
	for _, rule := range []risk.Rule{
		risk.MeanVariance{Lambda: 1}, risk.MeanVariance{Lambda: 8}, risk.MeanVariance{Lambda: 100},
		risk.CVaRLimit{Alpha: 0.05, Limit: 0.015}, risk.CVaRLimit{Alpha: 0.1, Limit: 0.002},
	} {
		if got, want := risk.AversionOf(plain{rule}), risk.AversionOf(rule); !approx.Equal(math.Log2(got/want), 0, 1) {
			t.Errorf("%#v: measured %g, stated %g", rule, got, want)
		}
	}
}

func TestRulesFreeOfScaleHaveNoAversion(t *testing.T) {
	rules := []risk.Rule{risk.Mean{}, risk.Sharpe{}, risk.MeanVariance{}}
	for percent := range 101 {
		rules = append(rules, risk.MeanCVaR{Alpha: 0.05, Lambda: float64(percent) / 100})
	}
	for _, rule := range rules {
		if got := risk.AversionOf(rule); got != 0 {
			t.Errorf("%#v: %g", rule, got)
		}
	}
}

func TestAnOwnRuleMayHaveALimit(t *testing.T) {
	// The CVaR of a normal at 5% is 2.063 deviations.
	rule := capped{}
	if limit, ok := risk.LimitOf(rule); !ok || limit.Limit != 0.02 || !approx.Equal(risk.AversionOf(rule), 2.063/0.02, 0.1) {
		t.Errorf("the limit is %v and the aversion %g", limit, risk.AversionOf(rule))
	}
	if _, ok := risk.LimitOf(risk.Mean{}); ok || risk.IsNeutral(rule) || !risk.IsNeutral(risk.Mean{}) || !risk.IsNeutral(nil) {
		t.Error("a capability is misread")
	}
}
