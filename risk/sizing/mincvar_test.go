package sizing

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/risk"
)

func TestMinimiseCVaRMatchesTheLinearProgramme(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 12 {
		assets, bars, alpha := 1+trial%5, 40, 0.12
		allowed := Simplex{Total: 1, Ceiling: min(1, 1.5/float64(assets)+float64(trial%2))}
		returns := mat.NewDense(assets, bars, nil)
		for bar := range bars {
			shared := rng.NormFloat64()
			for i := range assets {
				returns.Set(i, bar, 0.01*(1+0.3*float64(i))*(0.5*shared+rng.NormFloat64()))
			}
		}
		weights := make([]float64, assets)
		MinimiseCVaR(weights, returns, alpha, allowed)

		got, want := risk.Empirical(combine(make([]float64, bars), returns, weights)).CVaR(alpha), exactCVaR(t, returns, alpha, allowed)
		if !approx.Equal(got/want, 1, 1.01*optimality) {
			t.Errorf("trial %d: CVaR %g, but the optimum is %g", trial, got, want)
		}
		if math.Abs(floats.Sum(weights)-1) > 1e-9 || floats.Min(weights) < 0 || floats.Max(weights) > allowed.Ceiling {
			t.Errorf("trial %d: %v is not allowed", trial, weights)
		}
	}
}

// exactCVaR minimises v + Σu/(αn) with u ≥ −r·w − v and u ≥ 0. Its variables are
// w, the slacks of the ceiling, u, their slacks, and v as a difference of two.
func exactCVaR(t *testing.T, returns *mat.Dense, alpha float64, allowed Simplex) float64 {
	t.Helper()
	assets, bars := returns.Dims()
	u, v := 2*assets, 2*assets+2*bars
	a, cost := mat.NewDense(bars+assets+1, v+2, nil), make([]float64, v+2)
	cost[v], cost[v+1] = 1, -1
	for bar := range bars {
		cost[u+bar] = 1 / (alpha * float64(bars))
		a.Set(bar, u+bar, 1)
		a.Set(bar, u+bars+bar, -1)
		a.Set(bar, v, 1)
		a.Set(bar, v+1, -1)
		for i := range assets {
			a.Set(bar, i, returns.At(i, bar))
		}
	}
	for i := range assets {
		a.Set(bars+i, i, 1)
		a.Set(bars+i, assets+i, 1)
		a.Set(bars+assets, i, 1)
	}
	b := slices.Concat(make([]float64, bars), slices.Repeat([]float64{allowed.Ceiling}, assets), []float64{allowed.Total})
	optimum, _, err := lp.Simplex(cost, a, b, 1e-10, nil)
	if err != nil {
		t.Fatal(err)
	}
	return optimum
}

func TestTheSafestWeightsKeepEachBound(t *testing.T) {
	// The assets move together, ever more widely: the third gets its floor, the first its ceiling, and the second the rest.
	returns := mat.NewDense(3, 4, []float64{-1, 1, -0.5, 0.5, -2, 2, -1, 1, -3, 3, -1.5, 1.5})
	weights := make([]float64, 3)
	MinimiseCVaR(weights, returns, 0.25, Simplex{Total: 1, Ceiling: 1, Floors: []float64{0, 0, 0.2}, Ceilings: []float64{0.5, 1, 1}})
	if !floats.EqualApprox(weights, []float64{0.5, 0.3, 0.2}, 2e-3) {
		t.Error(weights)
	}
}
