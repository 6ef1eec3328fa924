package explore

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/drl-trade/drl-trade/internal/approx"
)

func TestKDEMatchesSciPy(t *testing.T) {
	var reference struct {
		Cases []struct {
			Name, Error   string
			Data, Queries [][]float64
			LogDensity    []float64 `json:"log_density"`
		}
	}
	text, err := os.ReadFile("testdata/kde.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &reference); err != nil || len(reference.Cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, c := range reference.Cases {
		points := mat.NewDense(len(c.Data), 2, slices.Concat(c.Data...))
		kde := fitKDE(points, 0)
		if singular := c.Error != ""; (kde == nil) != singular || fitKDE(points, ridge) == nil {
			t.Fatalf("%s: only singular data without a ridge should fail", c.Name)
		}
		for i, want := range c.LogDensity {
			if got := kde.logAt(c.Queries[i]); !scalar.EqualWithinAbsOrRel(got, want, 1e-10, 1e-10) {
				t.Errorf("%s at %v: got %g, want %g", c.Name, c.Queries[i], got, want)
			}
		}
	}
}

func TestGaussianHasThePointsMoments(t *testing.T) {
	// The mean is 2 and the variance 4, so 6 lies two deviations out.
	got := fitGaussian(mat.NewDense(3, 1, []float64{0, 2, 4}), 0).logAt([]float64{6})
	if want := -2 - math.Log(2*math.Sqrt(2*math.Pi)); !approx.Equal(got, want, 1e-12) {
		t.Errorf("got %g, want %g", got, want)
	}
}
