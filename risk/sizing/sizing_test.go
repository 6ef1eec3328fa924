package sizing

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestWeightsAreScaledDownAndNeverUp(t *testing.T) {
	for cvar, want := range map[float64][]float64{0.04: {0.15, -0.1}, 0.01: {0.6, -0.4}, 0: {0.6, -0.4}} {
		if got := ScaleToLimit(0.01, cvar, []float64{0.6, -0.4}); !floats.EqualApprox(got, want, 1e-15) {
			t.Errorf("at a CVaR of %g: got %v, want %v", cvar, got, want)
		}
	}
}

func TestTheBandIsAShareOfTheExposureWanted(t *testing.T) {
	wanted := []float64{0.3, -0.2}
	if !Near([]float64{0.33, -0.19}, wanted, Band) || Near([]float64{0.33, -0.17}, wanted, Band) || Near([]float64{0.01}, []float64{0}, Band) {
		t.Error("a band of 10% around 0.5 is not 0.05")
	}
}
