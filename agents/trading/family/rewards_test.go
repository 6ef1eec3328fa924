package family

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/market/sim"
)

func check[T any](t interface{ Fatal(...any) }) func(T, error) T {
	return func(value T, err error) T {
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// drawTerms have no order fee, which training weighs at the starting equity. They have some
// cost, or a repeated target would equal the position just filled and place no order.
func drawTerms(r *rapid.T) market.Terms {
	return market.Terms{
		Capital: 10_000, Fill: rapid.SampledFrom([]market.Fill{market.FillClose, market.FillNext}).Draw(r, "fill"), Leverage: 1,
		CostBps: rapid.Float64Range(1, 50).Draw(r, "cost"), SlippageBps: rapid.Float64Range(0, 20).Draw(r, "slippage"), Short: rapid.Bool().Draw(r, "short"),
		BorrowRate: rapid.Float64Range(0, 0.2).Draw(r, "borrow"), CashRate: rapid.Float64Range(0, 0.1).Draw(r, "cash"),
	}
}

func walkOf(r *rapid.T, assets int) *data.Prices {
	walk := sim.DefaultRandomWalk()
	walk.Count = assets
	return check[*data.Prices](r)(sim.Generate(walk, 120, rapid.Uint64Range(1, 1000).Draw(r, "seed")))
}

// wantEquity holds what the rewards came to against the ledger, for the targets given from a bar on.
func wantEquity(r *rapid.T, prices *data.Prices, terms market.Terms, from int, targets [][]float64, growth, tolerance float64) {
	script := backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
		if row := past.Len() - 1 - from; row < len(targets) {
			return targets[row]
		}
		return held
	})
	end := from + len(targets) + terms.Fill.Delay() + 1
	plan := backtest.Plan{Prices: prices.Slice(0, end), Terms: terms, BarsPerYear: 252, Spans: []backtest.Span{{From: from, To: end}}}
	equity := check[[]backtest.Track](r)(backtest.Run(r.Context(), plan, backtest.Fixed(backtest.Entry{}, script)))[0].Equity
	growth *= math.Pow(1+terms.Carry(252).Interest, float64(terms.Fill.Delay())) // Cash earns until the first fill.
	if got := equity[len(equity)-1] / terms.Capital; !approx.Equal(got, growth, tolerance) {
		r.Fatalf("the ledger grew by %.10f and the rewards by %.10f", got, growth)
	}
}

func TestOneAssetsRewardsCompoundToTheLedgersEquity(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		prices, terms := walkOf(r, 1), drawTerms(r)
		spec := Spec{Terms: terms, Prior: Prior{BarsPerYear: 252}}
		d := check[Dataset](r)(qFamily{}.Prepare(market.History{Prices: prices}, 10, spec)).(*qDataset)
		growth, held := 1.0, []float64{0}
		var targets [][]float64
		for i, transition := range d.transitions(d.examples) {
			// The last anchor is all of equity, which leaves nothing for the cost.
			e, action := d.examples[i], rapid.IntRange(0, anchors-2).Draw(r, "action")
			position, cost := d.anchors[action], terms.MoveCost(held[0], d.anchors[action])
			step := (1+d.carry.Interest)*(1-cost) + float64(transition.rewards[action])*e.sigma
			growth, held[0], targets = growth*step, position*(1+e.outcome*e.sigma)/step, append(targets, []float64{position})
		}
		wantEquity(r, prices, terms, d.examples[0].bar, targets, growth, 1e-6)
	})
}

func TestAPortfoliosRewardsCompoundToTheLedgersEquity(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		prices, terms := walkOf(r, 3), drawTerms(r)
		spec := Spec{Terms: terms, Prior: Prior{BarsPerYear: 252}}
		d := check[Dataset](r)(portfolioFamily{}.Prepare(market.History{Prices: prices}, 0, spec)).(*portfolioDataset)
		low, _ := terms.Bounds()
		targets := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(0.3*low, 0.3), 3, 3), 10, 10).Draw(r, "targets")
		growth := 1 - terms.TradeCost(nil, make([]float64, 3), targets[0])
		for i, transition := range newPortfolioSource(d, d.bars[:len(targets)]).transitions {
			after := make([]float64, 3)
			if d.carries[0].Drift(after, targets[i], d.labels[d.bars[i]]); i+1 < len(targets) {
				after = targets[i+1]
			}
			growth *= 1 + d.carries[0].Interest + transition.Return(targets[i]) - transition.Cost(nil, targets[i], after)
		}
		// Training takes a cost to be paid a bar early, which differs by the cost times that bar's return.
		wantEquity(r, prices, terms, d.bars[0], targets, growth, 1e-7+0.1*terms.TradeRate())
	})
}
