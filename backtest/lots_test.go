package backtest_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

func inLots() market.Terms {
	return market.Terms{Capital: 1000, Fill: market.FillClose, Leverage: 1, Lot: 1}
}

func TestLotsRoundTheOrder(t *testing.T) {
	// The account is worth 1,000, so a unit at 100 is a tenth of it.
	for name, c := range map[string]struct {
		held, target float64
		atMost       bool
		want         float64
	}{
		"a purchase rounds down":          {0, 0.59, false, 5},
		"a whole one is not lost":         {0, 0.7, false, 7},
		"under a lot too few":             {5, 0.59, false, 5},
		"under a lot too many":            {5, 0.41, false, 5},
		"the same, over a limit":          {5, 0.49, true, 4},
		"and it is not bought back":       {4, 0.51, true, 4},
		"unless there is room":            {4, 0.56, true, 5},
		"closing takes the part of a lot": {2.5, 0, false, 0},
		"a sale never makes a short":      {0.5, 0.01, true, 0},
		"a short over its limit":          {-5, -0.49, true, -4},
	} {
		ledger := backtest.NewLedger(inLots(), 1000-100*c.held, []float64{c.held})
		ledger.Fill([]backtest.Order{{Target: c.target, AtMost: c.atMost}}, []float64{100})
		near(t, name, ledger.Units(0), c.want, 0)
	}
}

func TestLotsAreWholeAndWithinTheCash(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		terms := inLots()
		terms.CostBps, terms.OrderFee, terms.Lot = 30, 2, rapid.SampledFrom([]float64{1, 10}).Draw(r, "lot")
		ledger := backtest.NewLedger(terms, 1e4, []float64{0, 0})
		for range 10 {
			prices, first := rapid.SliceOfN(rapid.Float64Range(20, 90), 2, 2).Draw(r, "prices"), rapid.Float64Range(0, 1).Draw(r, "weight")
			for _, trade := range ledger.Fill([]backtest.Order{{Target: first}, {Asset: 1, Target: 1 - first}}, prices) {
				if math.Mod(trade.Units, terms.Lot) != 0 || !(ledger.Cash() >= -1e-4) {
					r.Fatalf("%+v leaves %g in cash", trade, ledger.Cash())
				}
			}
		}
	})
}

func TestLotsAreOfTheTradedPrice(t *testing.T) {
	// Three units at 300 leave 100 in cash. They split in two, and the six are sold at 180.
	prices := daily(t, data.Asset{Close: []float64{150, 150, 180}, Traded: []float64{300, 150, 180}})
	track := run(t, planOf(prices, inLots()), scripted([]float64{1, keep, 0}))
	near(t, "units bought", track.Trades[0].Units, 3, 0)
	near(t, "their price", track.Trades[0].Price, 300, 0)
	near(t, "units sold", track.Trades[1].Units, -6, 0)
	near(t, "equity", track.Equity[2], 1180, 0)
}

func TestLotsKeepALimitThatAHedgeMeets(t *testing.T) {
	// The targets are at the limit. Six and two units would pass it, and so would five and two.
	overrun := func(w []float64) float64 { return w[0] - 2*w[1] - 0.02 }
	policy := backtest.PolicyFunc(func(*data.Prices, []float64) []float64 { return []float64{0.6, 0.29} })
	prices := daily(t, data.Asset{Close: []float64{100, 100}}, data.Asset{Close: []float64{100, 100}})
	track := run(t, planOf(prices, inLots()), backtest.Fixed(backtest.Entry{Limited: true}, backtest.LimitedPolicy{Policy: policy, Overrun: overrun}))
	near(t, "the position", track.Held[1][0], 0.4, 1e-12)
	near(t, "its hedge", track.Held[1][1], 0.2, 1e-12)
}

func TestInterestIsAtTheRateKnownBefore(t *testing.T) {
	plan := planOf(daily(t, data.Asset{Close: []float64{1, 1, 1}}), inLots())
	plan.Prices.CashRates = []float64{0, math.Pow(1.001, 365) - 1, 5}
	track := run(t, plan, scripted())
	near(t, "after a bar at 0", track.Equity[1], 1000, 0)
	near(t, "after one at 0.1%", track.Equity[2], 1001, 1e-12)
	record := backtest.Record{Prices: plan.Prices, BarsPerYear: 365}
	near(t, "its excess", record.Excess(track.Returns())[1], 0, 1e-12)
}
