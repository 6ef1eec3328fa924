package features_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/market/features"
	"github.com/drl-trade/drl-trade/market/sim"
)

func simulatedBars(t *testing.T, bars int) *data.Prices {
	t.Helper()
	prices, err := sim.Generate(sim.DefaultGARCH(), bars, 1)
	if err != nil {
		t.Fatal(err)
	}
	return prices
}

func TestTrackerOnSteadyMoves(t *testing.T) {
	var tracker features.Tracker
	for range 2000 {
		tracker.Observe(math.Expm1(-0.01))
	}
	// Every size is 1%, and falls count twice, so σ is 1.2 times the usual 1%·√(π/2).
	sigma := 0.012 * math.Sqrt(math.Pi/2)
	state := tracker.Features(nil)
	if math.Abs(tracker.Sigma()-sigma) > 1e-12 || math.Abs(float64(state[1])+0.05/(sigma*math.Sqrt(5))) > 1e-6 || state[4] != -features.FeatureClip {
		t.Errorf("σ %g, features %v", tracker.Sigma(), state)
	}
}

func TestFeaturesAreFreeOfScale(t *testing.T) {
	returns := market.Returns(simulatedBars(t, 400).Assets[0])[1:]
	var calm, wild features.Tracker
	for _, r := range returns {
		calm.Observe(r)
		wild.Observe(math.Expm1(5 * math.Log1p(r)))
	}
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }
	if !slices.EqualFunc(calm.Features(nil), wild.Features(nil), near) || math.Abs(wild.Sigma()/calm.Sigma()-5) > 1e-9 {
		t.Errorf("%v and %v", calm.Features(nil), wild.Features(nil))
	}
}

func TestStalePricesKeepSigmaAboveZero(t *testing.T) {
	var tracker features.Tracker
	tracker.Observe(0.01)
	for range 5000 {
		tracker.Observe(0)
	}
	if !tracker.Stale() || tracker.Sigma() < 0.002 {
		t.Errorf("stale %t, σ %g", tracker.Stale(), tracker.Sigma())
	}
}

func TestStoredTrackerGoesOnExactly(t *testing.T) {
	returns := market.Returns(simulatedBars(t, 600).Assets[0])[1:]
	whole := new(features.Tracker).Follow(returns, nil, nil, 0)
	var first, second features.Tracker
	first.Follow(returns[:400], nil, nil, 0)
	stored, err := json.Marshal(first)
	if err == nil {
		err = json.Unmarshal(stored, &second)
	}
	if err != nil || !slices.Equal(second.Follow(returns[400:], nil, nil, 0).Features, whole.Features[400*whole.Width:]) {
		t.Errorf("the features differ; error %v", err)
	}
}

func TestScalerIgnoresStraysAndGaps(t *testing.T) {
	values := slices.Repeat([]float64{9, 11, math.NaN()}, 100)
	values[0] = -9999
	scaler := features.NewScaler(market.Column{Values: [][]float64{values}}, 0, len(values))
	for value, want := range map[float64]float32{11: 1, -9999: -features.FeatureClip, math.NaN(): 0} {
		if got := scaler.Feature(value); math.Abs(float64(got-want)) > 1e-6 {
			t.Errorf("%g became %g, want %g", value, got, want)
		}
	}
	if constant := features.NewScaler(market.Column{Values: [][]float64{{0.1, 0.1, 0.1}}}, 0, 3); constant.Feature(5) != 0 {
		t.Error("a constant column is not silent")
	}
}
