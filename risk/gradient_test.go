package risk_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/risk"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		values, weights := make([]float64, 12), make([]float64, 12)
		for i := range values {
			values[i], weights[i] = 0.3+rng.NormFloat64(), 0.1+rng.Float64()
		}
		choice := risk.Choice{Return: risk.Weighted(values, weights), Cost: 0.05}
		var gradient risk.Gradient
		for _, name := range risk.RuleNames() {
			named, err := risk.NamedRule(name, risk.Params{Alpha: 0.3, Limit: 1})
			if err != nil {
				t.Fatal(err)
			}
			if name == "static-cvar" {
				continue // No actor serves it.
			}
			rule := named.(risk.Differentiable)
			rule.ScoreGradient(&gradient, choice)
			checkGradient(t, name, gradient, choice.Return, func() float64 { return rule.Score(choice) })
		}
		limit := risk.CVaRLimit{Alpha: 0.3}
		limit.RiskGradient(&gradient, choice)
		checkGradient(t, "risk", gradient, choice.Return, func() float64 { return limit.Risk(choice) })
	}
}

// checkGradient nudges each value, and moves probability from the last value to each other one.
func checkGradient(t *testing.T, name string, got risk.Gradient, d risk.Distribution, figure func() float64) {
	t.Helper()
	slope := func(move func(by float64)) float64 {
		const step = 1e-7
		move(step)
		above := figure()
		move(-2 * step)
		below := figure()
		move(step)
		return (above - below) / (2 * step)
	}
	last := len(d.Values) - 1
	for i := range d.Values {
		if want := slope(func(by float64) { d.Values[i] += by }); !approx.Equal(got.Values[i], want, 1e-5) {
			t.Errorf("%s by value %d = %g, want %g", name, i, got.Values[i], want)
		}
		want := slope(func(by float64) { d.Probs[i] += by; d.Probs[last] -= by })
		if have := got.Probs[i] - got.Probs[last]; !approx.Equal(have, want, 1e-5) {
			t.Errorf("%s by probability %d = %g, want %g", name, i, have, want)
		}
	}
}

func TestRiskGradientReadsTheNextBar(t *testing.T) {
	// The worst 40% are all of the first quarter and 15% of the second: −0.25/0.4 and −0.15/0.4.
	choice := risk.Choice{Return: risk.Point(1), NextBar: risk.Empirical([]float64{-2, -1, 0, 1})}
	var got risk.Gradient
	risk.CVaRLimit{Alpha: 0.4}.RiskGradient(&got, choice)
	if want := []float64{-0.625, -0.375, 0, 0}; !floats.EqualApprox(got.Values, want, 1e-12) {
		t.Errorf("got %v, want %v", got.Values, want)
	}
}
