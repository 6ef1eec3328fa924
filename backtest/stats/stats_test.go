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

func TestAgreesWithOtherLibraries(t *testing.T) {
	var file struct {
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
	if err := json.Unmarshal(referenceJSON, &file); err != nil || len(file.PSR)*len(file.DSR) == 0 {
		t.Fatal("no reference cases:", err)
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
	for _, got := range []float64{TrackRecordOf(make([]float64, 9)).ProbabilisticSharpe(0), Overfitting(make([]Folded, 1))} {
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
