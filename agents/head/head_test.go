package head

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/risk"
)

func TestPinballLossByHand(t *testing.T) {
	// Both estimates are 2 below the mean target: 0.25·2 + 0.75·2.
	grad := make([]float32, 2)
	near(t, "the loss", float64(NewQuantile(risk.EvenCells(2), 0).Loss(grad, []float32{0, 0}, evenly(1, 2, 3))), 2, 1e-6)
	near(t, "the lower slope", float64(grad[0]), -0.25, 1e-6)
	near(t, "the upper slope", float64(grad[1]), -0.75, 1e-6)
}

func TestScalarLossByHand(t *testing.T) {
	// The miss is 3: 3²/2 when squared, and 1·(3 − 1/2) under Huber's loss.
	for kappa, want := range map[float64][2]float32{0: {4.5, -3}, 1: {2.5, -1}} {
		grad := make([]float32, 1)
		if loss := NewScalar(kappa).Loss(grad, []float32{1}, evenly(2, 6)); loss != want[0] || grad[0] != want[1] {
			t.Errorf("kappa %g: loss %g and slope %g, want %v", kappa, loss, grad[0], want)
		}
	}
}

func TestProjectionOnBetweenAndPastAtoms(t *testing.T) {
	for reward, want := range map[float32][]float32{0: {0, 1, 0}, 0.5: {0, 0.5, 0.5}, 5: {0, 0, 1}} {
		got := make([]float32, 3)
		NewCategorical(3, -1, 1).(*categorical).project(got, evenly(reward))
		if !slices.Equal(got, want) {
			t.Errorf("%g projects to %v, want %v", reward, got, want)
		}
	}
}

func TestSmoothQuantileIsExactAtTheLevels(t *testing.T) {
	cells := risk.TailedCells(8)
	near(t, "the first width", cells.Widths[0], 0.0380602337, 1e-9) // sin²(π/16)
	var d risk.Distribution
	NewQuantile(cells, 0).Decode(&d, []float32{1, 0, 2, 3, 4, 5, 6, 7})
	for i, level := range cells.Levels {
		near(t, "a quantile", d.SmoothQuantile(level), float64(i), 1e-9)
	}
}

func TestImputationKeepsTheExpectiles(t *testing.T) {
	cells, d := risk.TailedCells(16), sampled(distuv.StudentsT{Sigma: 1, Nu: 4}.Quantile)
	imputed := recoded(NewExpectile(cells), d)
	for _, level := range cells.Levels {
		tolerance := 1e-5
		if math.Abs(2*level-1) < leastTilt {
			tolerance = 0.005 // Imputation does not read these two.
		}
		near(t, "an expectile", expectileOf(imputed, level), expectileOf(d, level), tolerance)
	}
}

// Read as quantiles, a normal distribution's expectiles put the 5% VaR at 1.14 rather than 1.64.
func TestImputedTailsAreQuantiles(t *testing.T) {
	for _, d := range []risk.Distribution{sampled(distuv.UnitNormal.Quantile), sampled(distuv.StudentsT{Sigma: 1, Nu: 4}.Quantile)} {
		imputed := recoded(NewExpectile(risk.TailedCells(40)), d)
		// Only one or two of the forty expectiles lie beyond the 1% quantile.
		for alpha, tolerance := range map[float64]float64{0.01: 0.06, 0.025: 0.03, 0.05: 0.02, 0.1: 0.02} {
			near(t, "a quantile", imputed.SmoothQuantile(alpha), d.Quantile(alpha), tolerance)
			near(t, "a CVaR", imputed.CVaR(alpha), d.CVaR(alpha), tolerance)
		}
	}
}
