package market_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/market/env/envtest"
	"github.com/drl-trade/drl-trade/market/sim"
)

func dailyBars(t *testing.T, asset data.Asset) *data.Prices {
	t.Helper()
	times := make([]time.Time, len(asset.Close))
	for i := range times {
		times[i] = time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC)
	}
	asset.Name = "A"
	prices, err := data.New(times, asset)
	if err != nil {
		t.Fatal(err)
	}
	return prices
}

func simulatedBars(t *testing.T, bars int) *data.Prices {
	t.Helper()
	prices, err := sim.Generate(sim.DefaultGARCH(), bars, 1)
	if err != nil {
		t.Fatal(err)
	}
	return prices
}

func TestLabelsRunFromFillToFill(t *testing.T) {
	closes, nan := []float64{100, 110, 132, 66}, math.NaN()
	for name, c := range map[string]struct {
		asset data.Asset
		fill  market.Fill
		want  []float64
	}{
		"same close":     {data.Asset{Close: closes}, market.FillClose, []float64{0.1, 0.2, -0.5}},
		"next close":     {data.Asset{Close: closes}, market.FillNext, []float64{0.2, -0.5}},
		"next open":      {data.Asset{Close: closes, Open: []float64{1, 100, 120, 150}}, market.FillNext, []float64{0.2, 0.25}},
		"a missing open": {data.Asset{Close: closes, Open: []float64{1, 100, nan, 99}}, market.FillNext, []float64{0.32, -0.25}},
		"a holiday":      {data.Asset{Close: []float64{100, nan, 150, 75}}, market.FillClose, []float64{0, 0.5, -0.5}},
	} {
		if got := c.fill.Labels(dailyBars(t, c.asset))[0]; !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestListingSurvivesAHolidayButNotTwoWeeks(t *testing.T) {
	closes := slices.Repeat([]float64{math.NaN()}, 20)
	closes[1] = 7
	prices := dailyBars(t, data.Asset{Close: closes})
	for bars, want := range map[int]bool{1: false, 2: true, 16: true, 17: false} {
		if price, listed := market.Quote(prices.Slice(0, bars), 0); listed != want || listed && price != 7 {
			t.Errorf("after %d bars: price %g, listed %t", bars, price, listed)
		}
	}
}

func TestTrackerOnSteadyMoves(t *testing.T) {
	var tracker market.Tracker
	for range 2000 {
		tracker.Observe(math.Expm1(-0.01))
	}
	// Every size is 1%, and falls count twice, so σ is 1.2 times the usual 1%·√(π/2).
	sigma := 0.012 * math.Sqrt(math.Pi/2)
	features := tracker.Features(nil)
	if math.Abs(tracker.Sigma()-sigma) > 1e-12 || math.Abs(float64(features[1])+0.05/(sigma*math.Sqrt(5))) > 1e-6 || features[4] != -market.FeatureClip {
		t.Errorf("σ %g, features %v", tracker.Sigma(), features)
	}
}

func TestFeaturesAreFreeOfScale(t *testing.T) {
	returns := market.Returns(simulatedBars(t, 400).Assets[0])[1:]
	var calm, wild market.Tracker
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
	var tracker market.Tracker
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
	whole := new(market.Tracker).Follow(returns, nil)
	var first, second market.Tracker
	first.Follow(returns[:400], nil)
	stored, err := json.Marshal(first)
	if err == nil {
		err = json.Unmarshal(stored, &second)
	}
	if err != nil || !slices.Equal(second.Follow(returns[400:], nil).Features, whole.Rows(400, 600)) {
		t.Errorf("the features differ; error %v", err)
	}
}

func TestScalerIgnoresStraysAndGaps(t *testing.T) {
	values := slices.Repeat([]float64{9, 11, math.NaN()}, 100)
	values[0] = -9999
	scaler := market.Column{Values: [][]float64{values}}.Scaler(0, len(values))
	for value, want := range map[float64]float32{11: 1, -9999: -market.FeatureClip, math.NaN(): 0} {
		if got := scaler.Feature(value); math.Abs(float64(got-want)) > 1e-6 {
			t.Errorf("%g became %g, want %g", value, got, want)
		}
	}
	if constant := (market.Column{Values: [][]float64{{0.1, 0.1, 0.1}}}).Scaler(0, 3); constant.Feature(5) != 0 {
		t.Error("a constant column is not silent")
	}
}

func TestTradingIsAnEnv(t *testing.T) {
	terms := market.DefaultTerms()
	envtest.Run(t, func() env.Env {
		trading, err := market.NewTrading(simulatedBars(t, 100), terms, terms.Positions(3))
		if err != nil {
			t.Fatal(err)
		}
		return trading
	})
}

func TestRuinTerminatesAndTheEndTruncates(t *testing.T) {
	terms := market.Terms{Capital: 1, Fill: market.FillClose, Leverage: 1, Short: true}
	for position, ruined := range map[float64]bool{-1: true, 1: false} {
		trading, err := market.NewTrading(dailyBars(t, data.Asset{Close: []float64{100, 250}}), terms, []float64{position})
		if err != nil {
			t.Fatal(err)
		}
		trading.Reset(nil)
		if step := trading.Step(env.Action{}); step.Terminated != ruined || !step.Truncated {
			t.Errorf("position %g: %+v", position, step)
		}
	}
}
