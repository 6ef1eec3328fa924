package portfolio

import (
	"testing"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/risk"
)

func TestPrependAddsMeansAndVariances(t *testing.T) {
	var z risk.Distribution
	// The later returns have mean 1 and variance 16: halved, 0.5 and 4.
	prepend(&z, risk.Empirical([]float64{-3, 5}), 0.5, 0.25, 3)
	if !approx.Equal(z.Mean(), 0.75, 1e-12) || !approx.Equal(z.Variance(), 13, 1e-12) {
		t.Errorf("the mean is %g and the variance %g, want 0.75 and 13", z.Mean(), z.Variance())
	}
}
