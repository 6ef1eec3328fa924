package forecast_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/drl-trade/drl-trade/backtest/forecast"
)

var truth = forecast.GARCH{Mu: 3e-4, Omega: 2e-6, Alpha: 0.02, Gamma: 0.14, Beta: 0.89, Variance: 1e-4}

func simulate(bars int, seed uint64) []float64 {
	rng, g := rand.New(rand.NewPCG(seed, 0)), truth
	returns := make([]float64, bars)
	for t := range returns {
		returns[t] = g.Mu + g.Volatility()*rng.NormFloat64()
		g.Observe(returns[t])
	}
	return returns
}

// fit takes orders to fill at the same close.
func fit(m forecast.Method, returns []float64) forecast.Forecaster {
	return m.Fit(returns, returns[min(1, len(returns)):])
}

func within(t *testing.T, name string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s = %.5g, want %g to %g", name, got, low, high)
	}
}

// walk gives the breach rate at 5%, and the realised over the forecast loss on breaches.
func walk(f forecast.Forecaster, returns []float64) (rate, depth float64) {
	var breaches, lost, expected float64
	for _, r := range returns {
		if tail := f.Tail(0.05); -r > tail.VaR {
			breaches, lost, expected = breaches+1, lost-r, expected+tail.CVaR
		}
		f.Observe(r)
	}
	return breaches / float64(len(returns)), lost / expected
}

func TestFitRecoversTheCoefficientsAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-3, 1, 100} {
		returns := simulate(20_000, 1)
		for i := range returns {
			returns[i] *= scale
		}
		got, _ := forecast.FitGARCH(returns, forecast.GARCHSpec{})
		within(t, "mu", got.Mu/scale, 1e-4, 5e-4)
		within(t, "omega", got.Omega/scale/scale, 1.5e-6, 2.5e-6)
		within(t, "alpha", got.Alpha, 0.005, 0.035)
		within(t, "gamma", got.Gamma, 0.12, 0.16)
		within(t, "beta", got.Beta, 0.875, 0.905)
	}
}

func TestRestrictionsHoldAndCostLikelihood(t *testing.T) {
	returns := simulate(5000, 2)
	_, free := forecast.FitGARCH(returns, forecast.GARCHSpec{})
	got, restricted := forecast.FitGARCH(returns, forecast.GARCHSpec{Symmetric: true, ZeroMean: true})
	if got.Gamma != 0 || got.Mu != 0 || !(restricted < free) {
		t.Errorf("restricted fit %+v has likelihood %v, the free one %v", got, restricted, free)
	}
}

func TestCalibratedOutOfSample(t *testing.T) {
	returns := simulate(24_000, 3)
	for _, m := range forecast.Methods() {
		rate, depth := walk(fit(m, returns[:4000]), returns[4000:])
		within(t, string(m)+" breaches", rate, 0.043, 0.06)
		within(t, string(m)+" depth", depth, 0.95, 1.08)
	}
}

func TestAYearOfBarsIsEnough(t *testing.T) {
	for seed := range uint64(40) {
		returns := simulate(2250, seed)
		rate, _ := walk(fit(forecast.GJRGARCH, returns[:250]), returns[250:])
		within(t, "breaches", rate, 0.015, 0.11)
	}
}

func TestRecoversFromStalePricesAndACrash(t *testing.T) {
	ordinary := simulate(5190, 4)
	history := slices.Concat(make([]float64, 60), []float64{-0.67}, ordinary[:190])
	for _, m := range forecast.Methods() {
		rate, depth := walk(fit(m, history), ordinary[190:])
		within(t, string(m)+" breaches", rate, 0.02, 0.08)
		within(t, string(m)+" depth", depth, 0.7, 1.2)
	}
}

func TestDegenerateHistoriesGiveFiniteForecasts(t *testing.T) {
	for name, history := range map[string][]float64{
		"empty": nil, "one bar": {0.01}, "flat": make([]float64, 300), "constant": slices.Repeat([]float64{0.001}, 2000),
		"one move": append(make([]float64, 300), 0.5), "alternating": slices.Repeat([]float64{0.01, -0.01}, 1000),
	} {
		for _, m := range forecast.Methods() {
			f := fit(m, history)
			for _, r := range simulate(300, 5) {
				f.Observe(r)
			}
			if _, err := json.Marshal(f); err != nil {
				t.Errorf("%s, %s: %v", name, m, err)
			}
			within(t, name+", "+string(m)+": CVaR beyond VaR", f.Tail(0.05).CVaR-f.Tail(0.05).VaR, 0, 1)
		}
	}
}

func TestResidualsComeFromTheLabels(t *testing.T) {
	returns := simulate(2000, 6)
	doubled := make([]float64, len(returns)-1)
	for i := range doubled {
		doubled[i] = 2 * returns[i+1]
	}
	plain, wide := fit(forecast.GJRGARCH, returns), forecast.GJRGARCH.Fit(returns, doubled)
	within(t, "ratio of CVaRs", wide.Tail(0.05).CVaR/plain.Tail(0.05).CVaR, 2-1e-12, 2+1e-12)
}

func TestHistoricalReadsBothTailsOfItsWindow(t *testing.T) {
	f := fit(forecast.Historical, []float64{-0.9})
	for i := range forecast.HistoricalWindow {
		f.Observe(float64(i-50) / 1000) // −5.0% to +19.9%, which push the −90% out.
	}
	// The worst 4% are ten bars: −5.0% to −4.1% for a long, and 19.0% to 19.9% for a short.
	long, short := f.Tail(0.04), f.ShortTail(0.04)
	for _, c := range [][2]float64{{long.VaR, 0.0405}, {long.CVaR, 0.0455}, {short.VaR, 0.1895}, {short.CVaR, 0.1945}} {
		if math.Abs(c[0]-c[1]) > 1e-12 {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestCopiesAndJSONCarryOnAlike(t *testing.T) {
	returns := simulate(1400, 7)
	for _, m := range forecast.Methods() {
		original := fit(m, returns[:1000])
		saved, err := json.Marshal(original)
		var loaded forecast.Forecaster
		if err != nil || json.Unmarshal(saved, &loaded) != nil {
			t.Fatal(m, "does not survive JSON:", err)
		}
		for _, r := range returns[1000:] {
			stray := original
			stray.Observe(-0.5)
			original.Observe(r)
			loaded.Observe(r)
			if original.Tail(0.05) != loaded.Tail(0.05) || original.ShortTail(0.01) != loaded.ShortTail(0.01) {
				t.Fatal(m, "differs from its saved twin")
			}
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for name, bars := range map[string]int{"8k": 8000, "1M": 1_000_000} {
		returns := simulate(bars, 1)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fit(forecast.GJRGARCH, returns)
			}
		})
	}
}
