package metrics_test

import (
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/backtest/metrics"
)

//go:embed testdata/reference.json
var reference []byte

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !scalar.EqualWithinAbsOrRel(got, want, 1e-10, 1e-10) && !scalar.Same(got, want) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func TestAgreesWithOtherLibraries(t *testing.T) {
	var file struct {
		Series []struct {
			Name    string
			Returns []float64
			Want    map[string]*float64
		}
	}
	if err := json.Unmarshal(reference, &file); err != nil || len(file.Series) == 0 {
		t.Fatal("no reference cases:", err)
	}
	for _, c := range file.Series {
		if c.Name == "constant_positive" {
			c.Want["sharpe"] = nil // The reference divides by rounding noise, and gets 7e16.
		}
		r := c.Returns
		for name, got := range map[string]float64{
			"total_return": metrics.TotalReturn(r), "cagr": metrics.CAGR(r, 252), "annual_volatility": metrics.Volatility(r, 252),
			"sharpe": metrics.Sharpe(r, 252), "sortino": metrics.Sortino(r, 252), "calmar": metrics.Calmar(r, 252),
			"max_drawdown": -metrics.MaxDrawdown(r), "var": -metrics.VaR(r, 0.05), "cvar": -metrics.CVaR(r, 0.05),
		} {
			want := math.NaN()
			if c.Want[name] != nil {
				want = *c.Want[name]
			}
			near(t, c.Name+" "+name, got, want)
		}
	}
}

func TestWorkedCases(t *testing.T) {
	near(t, "drawdown from the start", metrics.MaxDrawdown([]float64{-0.10, 0.05}), 0.10)
	near(t, "drawdown from a later peak", metrics.MaxDrawdown([]float64{55./50 - 1, 52./55 - 1, 60./52 - 1, 54./60 - 1, 58./54 - 1}), 0.10)

	tail := slices.Concat([]float64{-0.10, -0.08, -0.06, -0.04, -0.02}, make([]float64, 95))
	near(t, "CVaR of five whole bars", metrics.CVaR(tail, 0.05), 0.06)
	near(t, "CVaR of two and a half", metrics.CVaR(tail, 0.025), (0.10+0.08+0.06/2)/2.5)

	// The mean is 0.5%, and the downside √((1² + 1²) / 4) = 0.707%.
	near(t, "Sortino", metrics.Sortino([]float64{0.02, -0.01, 0.02, -0.01}, 1), math.Sqrt(0.5))
	near(t, "Sharpe at the cash rate", metrics.Sharpe(metrics.Excess([]float64{0.02, 0}, 0.01), 252), 0)
	near(t, "Sortino of interest alone", metrics.Sortino(metrics.Excess([]float64{1e-4 - 1e-15, 1e-4}, 1e-4), 252), math.NaN())
}

func TestLossesAreOrderedAndRatiosIgnoreSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var returns, halved []float64
		for _, points := range rapid.SliceOfN(rapid.IntRange(-900, 900), 2, 200).Draw(t, "returns") {
			returns, halved = append(returns, float64(points)/1e4), append(halved, float64(points)/2e4)
		}
		losses := []float64{metrics.VaR(returns, 0.1) - 1e-12, metrics.CVaR(returns, 0.1), -slices.Min(returns) + 1e-12, metrics.MaxDrawdown(returns) + 2e-12}
		if !slices.IsSorted(losses) {
			t.Fatalf("VaR, CVaR, the worst bar and the drawdown do not ascend: %v", losses)
		}
		if full, half := metrics.Sharpe(returns, 252), metrics.Sharpe(halved, 252); !scalar.Same(full, half) {
			t.Fatalf("halving the position took the Sharpe ratio from %v to %v", full, half)
		}
	})
}

func TestFalls(t *testing.T) {
	// Equity goes 1, 2, 1.5, 2, 4, 2, 1, 2.
	got := metrics.Falls([]float64{1, -0.25, 1.0 / 3, 1, -0.5, -0.5, 1})
	want := []metrics.Fall{{Depth: 0.75, Peak: 4, Trough: 6, End: 7}, {Depth: 0.25, Peak: 1, Trough: 2, End: 3, Recovered: true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
