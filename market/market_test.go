package market_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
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

func TestAFeedShowsWhatLabelsAndQuotesDo(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		price := rapid.OneOf(rapid.Float64Range(50, 150), rapid.Just(math.NaN()))
		asset := data.Asset{Close: rapid.SliceOfN(price, 40, 40).Draw(r, "closes"), Open: rapid.SliceOfN(price, 40, 40).Draw(r, "opens")}
		asset.Close[3] = 100
		fill, from := rapid.SampledFrom([]market.Fill{market.FillClose, market.FillNext}).Draw(r, "fill"), rapid.IntRange(2, 39).Draw(r, "from")
		history := market.History{Prices: dailyBars(t, asset)}
		returns, labels, now := market.Returns(asset), fill.Labels(history.Prices)[0], from
		for bar := range market.NewFeed(fill, history.Before(from)).Read(history) {
			_, listed := market.Quote(history.Prices.Slice(0, now+1), 0)
			if got := bar[0]; got.Return != returns[now] || got.Earned != labels[now-fill.Delay()-1] || got.Listed != listed {
				r.Fatalf("bar %d is %+v", now, got)
			}
			now++
		}
	})
}
