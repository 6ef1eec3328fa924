package sizing

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// Each asset risks 2% a unit, with no diversification, under a limit of 1%: half of equity at most.
var linear = Limit{Most: 0.01, CVaR: func(weights []float64) float64 { return 0.02 * floats.Norm(weights, 1) }}

func capped(weights []float64) { Project(weights, 0.45, 1) }

func TestFeesKeepNoAccountNearCash(t *testing.T) {
	if got := (NoTradeBand{Size: 0.2, Least: 0.6}).Toward([]float64{0.01, 0}, []float64{0.5, 0.5}, linear, capped); !(floats.Sum(got) > 0.4) {
		t.Errorf("got %v", got)
	}
}

func TestPatienceTradesToTheEdgeOfItsBand(t *testing.T) {
	// The band runs from 0.4 to 0.5, and is entered by a tenth of its width.
	patience, full := NoTradeBand{Size: 0.2, Mix: 0.2}, []float64{0.5, 0.5}
	for name, c := range map[string]struct{ held, want []float64 }{
		"from cash":      {[]float64{0, 0}, []float64{0.205, 0.205}},
		"within":         {[]float64{0.25, 0.22}, []float64{0.25, 0.22}},
		"too little":     {[]float64{0.15, 0.15}, []float64{0.205, 0.205}},
		"over the limit": {[]float64{0.3, 0.3}, []float64{0.245, 0.245}},
		// 0.45 allows the two together to stray by 0.09, and nine tenths of that is kept.
		"lopsided": {[]float64{0.45, 0}, []float64{0.2655, 0.1845}},
	} {
		if got := patience.Toward(c.held, full, linear, capped); !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAPatientTargetIsWithinTheLimit(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		weights := rapid.SliceOfN(rapid.Float64Range(-1, 1), 3, 3)
		patience := NoTradeBand{Size: rapid.Float64Range(0, 0.4).Draw(r, "size"), Mix: rapid.Float64Range(0, 0.4).Draw(r, "mix"), Least: rapid.Float64Range(0, 0.5).Draw(r, "least")}
		if target := patience.Toward(weights.Draw(r, "held"), weights.Draw(r, "full"), linear, capped); !(linear.CVaR(target) <= linear.Most && slices.Max(target) <= 0.45) {
			r.Fatalf("%v has a CVaR of %g", target, linear.CVaR(target))
		}
	})
}
