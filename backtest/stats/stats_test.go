package stats

import (
	_ "embed"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat/distuv"
)

//go:embed testdata/reference.json
var referenceJSON []byte

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !scalar.EqualWithinAbsOrRel(got, want, 1e-9, 1e-9) && !scalar.Same(got, want) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func within(t *testing.T, name string, got, low, high float64) {
	t.Helper()
	t.Logf("%s = %.4g", name, got)
	if !(got >= low && got <= high) {
		t.Errorf("%s = %.4g, want %g to %g", name, got, low, high)
	}
}

// share runs a seeded trial many times, and gives how often it came out true.
func share(trials int, trial func(*rand.Rand) bool) float64 {
	count := 0.0
	for seed := range trials {
		if trial(rand.New(rand.NewPCG(uint64(seed), 99))) {
			count++
		}
	}
	return count / float64(trials)
}

func draws(n int, draw func() float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}

// fatTailed draws from Student's t with five degrees, scaled to a variance of one.
func fatTailed(rng *rand.Rand) float64 {
	return distuv.StudentsT{Sigma: math.Sqrt(0.6), Nu: 5, Src: rng}.Rand()
}

// The 5% VaR and CVaR of fatTailed.
const fatVaR, fatCVaR = 1.5608497583, 2.2386842555

func TestAgreesWithOtherLibraries(t *testing.T) {
	var file struct {
		Coverage []struct {
			Name     string
			Bars     int
			Alpha    float64
			Breaches []int
			Want     map[string]float64
		}
		PSR []struct {
			Name    string
			Returns []float64
			PSR     float64
		}
		DSR []struct {
			Record                  TrackRecord
			Trials                  int
			Variance, Luckiest, DSR float64
		}
	}
	if err := json.Unmarshal(referenceJSON, &file); err != nil || len(file.Coverage)*len(file.PSR)*len(file.DSR) == 0 {
		t.Fatal("no reference cases:", err)
	}
	for _, c := range file.Coverage {
		breached := make([]bool, c.Bars)
		for _, bar := range c.Breaches {
			breached[bar] = true
		}
		for key, got := range map[string]Test{"uc": Kupiec(breached, c.Alpha), "ind": Christoffersen(breached), "cc": ConditionalCoverage(breached, c.Alpha)} {
			near(t, c.Name+" lr_"+key, got.Statistic, c.Want["lr_"+key])
			near(t, c.Name+" p_"+key, got.P, c.Want["p_"+key])
		}
	}
	for _, c := range file.PSR {
		near(t, c.Name, TrackRecordOf(c.Returns).ProbabilisticSharpe(0), c.PSR)
	}
	for _, c := range file.DSR {
		near(t, "luckiest", LuckiestSharpe(c.Trials, c.Variance), c.Luckiest)
		near(t, "deflated", c.Record.DeflatedSharpe(c.Trials, c.Variance), c.DSR)
	}
}

func TestNoDataGivesNoAnswer(t *testing.T) {
	ratio, shortfall := ExpectedShortfall(nil, nil, nil)
	for _, got := range []float64{
		ratio, shortfall.P, Kupiec(nil, 0.05).P, ConditionalCoverage(nil, 0.05).P, DieboldMariano(nil, nil).P,
		TrackRecordOf(make([]float64, 9)).ProbabilisticSharpe(0), Overfitting(make([]Folded, 1)),
	} {
		near(t, "figure", got, math.NaN())
	}
}

func TestHolm(t *testing.T) {
	// In ascending order the factors are 3, 2 and 1, and no value may fall below an earlier one.
	got := Holm([]float64{0.04, math.NaN(), 0.01, 0.03})
	for i, want := range []float64{0.06, math.NaN(), 0.03, 0.06} {
		near(t, "adjusted p", got[i], want)
	}
}

func TestPinball(t *testing.T) {
	// The quantile is −2%. A return 3 points above it costs 0.05·3, one 1 point below 0.95·1.
	got := Pinball([]float64{0.01, -0.03}, []float64{0.02, 0.02}, 0.05)
	near(t, "above", got[0], 0.0015)
	near(t, "below", got[1], 0.0095)
}

func TestDieboldMarianoWorkedCase(t *testing.T) {
	// The gaps 1, 2, 3, 6 have mean 3 and deviations −2, −1, 0, 3. One lag at
	// weight ½ gives 14 + 2·½·2 = 16, so the standard error is √16 / 4.
	near(t, "statistic", DieboldMariano([]float64{1, 2, 3, 6}, make([]float64, 4)).Statistic, 3)
	near(t, "p of equal losses", DieboldMariano([]float64{1, 2}, []float64{1, 2}).P, 1)
}

func TestDieboldMarianoAllowsForDependence(t *testing.T) {
	within(t, "false findings", share(1000, func(rng *rand.Rand) bool {
		gap := 0.0
		return DieboldMariano(draws(2000, func() float64 { gap = gap/2 + rng.NormFloat64(); return gap }), make([]float64, 2000)).P < 0.05
	}), 0.03, 0.08)
}

func TestExpectedShortfallSizeAndPower(t *testing.T) {
	rejections := func(cvar float64) float64 {
		const bars = 2000
		valueAtRisk, cvars := draws(bars, func() float64 { return fatVaR }), draws(bars, func() float64 { return cvar })
		return share(500, func(rng *rand.Rand) bool {
			_, test := ExpectedShortfall(draws(bars, func() float64 { return fatTailed(rng) }), valueAtRisk, cvars)
			return test.P < 0.05
		})
	}
	within(t, "right forecasts rejected", rejections(fatCVaR), 0.025, 0.08)
	within(t, "forecasts 15% too mild rejected", rejections(0.85*fatCVaR), 0.95, 1)

	ratio, _ := ExpectedShortfall([]float64{-0.03, 0.01, -0.09}, []float64{0.02, 0.02, 0.04}, []float64{0.04, 0.04, 0.06})
	near(t, "ratio of sums", ratio, 0.12/0.10)
}

func TestOverfitting(t *testing.T) {
	mean := func(edge float64) float64 {
		const sweeps = 20
		total := 0.0
		for seed := range uint64(sweeps) {
			rng := rand.New(rand.NewPCG(seed, 0))
			trials := []Folded{Fold(draws(1000, func() float64 { return edge + rng.NormFloat64() }))}
			for range 9 {
				trials = append(trials, Fold(draws(1000, rng.NormFloat64)))
			}
			total += Overfitting(trials)
		}
		return total / sweeps
	}
	within(t, "among equals", mean(0), 0.4, 0.6)
	within(t, "with one real edge", mean(0.25), 0, 0.01)
	near(t, "among copies", Overfitting(make([]Folded, 3)), 0.5)
}
