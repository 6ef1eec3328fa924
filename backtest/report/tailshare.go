package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/backtest"
)

// TailShare is one asset's part in the first strategy's losses on its worst
// alpha of bars. Shares sum to one; an asset that cushioned them has a negative one.
type TailShare struct {
	Asset      string `json:"asset"`
	Share      Figure `json:"share"`
	MeanWeight Figure `json:"mean_weight"`
}

func tailShares(record *backtest.Record) []TailShare {
	assets, track := record.Prices.Names(), &record.Tracks[0]
	if len(assets) < 2 {
		return nil
	}
	// An asset's gain over a bar is the rise in its holding less what was paid for
	// it, whenever in the bar the order filled.
	gains, weights := make([]float64, len(assets)), make([]float64, len(assets))
	inTail := tailWeights(track.Returns(), record.Alpha)
	for before, part := range inTail {
		if bar := before + 1; part > 0 && track.Equity[before] > 0 && bar != track.RuinedAt {
			floats.AddScaled(gains, part*track.Equity[bar]/track.Equity[before], track.Held[bar])
			floats.AddScaled(gains, -part, track.Held[before])
		}
	}
	for _, trade := range track.Trades {
		if before := trade.Bar - 1; before >= 0 && trade.Bar != track.RuinedAt {
			gains[trade.Asset] -= inTail[before] * (trade.Units*trade.Price + trade.Cost()) / track.Equity[before]
		}
	}
	for _, held := range track.Held {
		floats.AddScaled(weights, 1/float64(len(track.Held)), held)
	}
	shares, total := make([]TailShare, len(assets)), floats.Sum(gains)
	for i, name := range assets {
		shares[i] = TailShare{name, Figure(gains[i]/total + 0), Figure(weights[i])}
	}
	return shares
}

// tailWeights gives how much of each bar belongs to the worst alpha of them.
func tailWeights(returns []float64, alpha float64) []float64 {
	order, weights := make([]int, len(returns)), make([]float64, len(returns))
	floats.ArgsortStable(slices.Clone(returns), order)
	for rank, bar := range order {
		weights[bar] = math.Max(0, min(1, alpha*float64(len(returns))-float64(rank)))
	}
	return weights
}
