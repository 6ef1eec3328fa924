package risk_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/risk"
)

func TestMeasuresOfKnownDistributions(t *testing.T) {
	crashes := risk.Empirical(append([]float64{-0.02, -0.10, -0.04, -0.08, -0.06}, make([]float64, 95)...))
	coin := risk.Weighted([]float64{3, -1}, []float64{1, 3})
	for name, c := range map[string]struct{ got, want float64 }{
		"the five worst of 100":       {crashes.CVaR(0.05), 0.06},
		"two and a half of them":      {crashes.CVaR(0.025), 0.084}, // (10 + 8 + 6/2) / 2.5
		"the fifth worst":             {crashes.VaR(0.05), 0.02},
		"weighted mean":               {coin.Mean(), 0},
		"weighted variance":           {coin.Variance(), 3}, // 9/4 + 3/4
		"quantile on an atom's edge":  {coin.Quantile(0.75), -1},
		"halfway between cell levels": {coin.SmoothQuantile(0.625), 1}, // The levels are 0.375 and 0.875.
		"a sure gain":                 {risk.Point(2).CVaR(0.1), -2},
	} {
		if !scalar.EqualWithinAbs(c.got, c.want, 1e-12) {
			t.Errorf("%s: got %g, want %g", name, c.got, c.want)
		}
	}
}

func TestEmptyDistributionHasNoMeasures(t *testing.T) {
	var d risk.Distribution
	for i, measure := range []float64{d.Mean(), d.Variance(), d.VaR(0.05), d.CVaR(0.05), d.SmoothQuantile(0.5)} {
		if !math.IsNaN(measure) {
			t.Errorf("measure %d is %g", i, measure)
		}
	}
}

func anyDistribution(t *rapid.T) risk.Distribution {
	values := rapid.SliceOfN(rapid.Float64Range(-5, 5), 1, 30).Draw(t, "values")
	return risk.Weighted(values, rapid.SliceOfN(rapid.Float64Range(0.01, 1), len(values), len(values)).Draw(t, "weights"))
}

func TestCVaRIsCoherent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, alpha := anyDistribution(t), rapid.Float64Range(0.001, 0.9).Draw(t, "alpha")
		var moved, mirrored risk.Distribution
		d.Affine(&moved, 3, 1)
		d.Affine(&mirrored, -1, 0)
		const slack = 1e-8
		switch {
		case d.CVaR(alpha) < d.VaR(alpha)-slack, d.CVaR(alpha) < d.CVaR(alpha+0.05)-slack:
			t.Fatal("a deeper tail lost less")
		case !approx.Equal(d.CVaR(1), -d.Mean(), slack):
			t.Fatal("the whole distribution's CVaR is not its mean loss")
		case !approx.Equal(moved.CVaR(alpha), 3*d.CVaR(alpha)-1, slack):
			t.Fatal("CVaR does not follow scale and shift")
		case !approx.Equal((1-alpha)*mirrored.CVaR(1-alpha)-alpha*d.CVaR(alpha), d.Mean(), slack):
			t.Fatal("the two tails do not add up to the mean")
		}
	})
}

func TestCellMeansKeepTheMeanAndTheTails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, cells := anyDistribution(t), anyDistribution(t).Probs
		means := make([]float64, len(cells))
		d.CellMeans(means, cells)
		if !approx.Equal(floats.Dot(means, cells), d.Mean(), 1e-9) || !approx.Equal(means[0], -d.CVaR(cells[0]), 1e-9) {
			t.Fatalf("cell means %v of %v", means, d)
		}
	})
}

func TestEmpiricalLeavesItsSamplesAlone(t *testing.T) {
	samples := []float64{2, 1}
	if risk.Empirical(samples); !slices.Equal(samples, []float64{2, 1}) {
		t.Errorf("samples became %v", samples)
	}
}
