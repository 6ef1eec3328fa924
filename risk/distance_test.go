package risk

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

func TestDistancesMatchSciPy(t *testing.T) {
	var reference struct {
		Cases []struct {
			Name         string
			U, V         []float64
			UWeights     []float64 `json:"u_weights"`
			VWeights     []float64 `json:"v_weights"`
			Wasserstein1 float64
			Cramer       float64 `json:"cramer_l2"`
		}
	}
	text, err := os.ReadFile("testdata/distances.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &reference); err != nil || len(reference.Cases) == 0 {
		t.Fatal("no cases:", err)
	}
	build := func(values, weights []float64) Distribution {
		if weights == nil {
			return Empirical(values)
		}
		return Weighted(values, weights)
	}
	for _, c := range reference.Cases {
		u, v := build(c.U, c.UWeights), build(c.V, c.VWeights)
		for _, pair := range [][2]Distribution{{u, v}, {v, u}} {
			w, l2 := Wasserstein(pair[0], pair[1]), Cramer(pair[0], pair[1])
			if !(math.Abs(w-c.Wasserstein1)+math.Abs(l2-c.Cramer) < 1e-10) {
				t.Errorf("%s: got %g and %g, want %g and %g", c.Name, w, l2, c.Wasserstein1, c.Cramer)
			}
		}
	}
}

func TestTheDistanceToNothingIsUndefined(t *testing.T) {
	if !math.IsNaN(Wasserstein(Point(1), Distribution{})) || !math.IsNaN(Cramer(Distribution{}, Point(1))) {
		t.Error("want NaN")
	}
}
