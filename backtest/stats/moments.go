package stats

import (
	"math"

	"github.com/drl-trade/drl-trade/backtest/metrics"
)

// Moments are the sums that give a Sharpe ratio.
type Moments struct{ Bars, Sum, Squares float64 }

func (m Moments) plus(other Moments) Moments {
	return Moments{m.Bars + other.Bars, m.Sum + other.Sum, m.Squares + other.Squares}
}

// sharpe counts a stretch spent in cash as zero, so that it can be ranked.
func (m Moments) sharpe(barsPerYear float64) float64 {
	mean := m.Sum / m.Bars
	ratio := metrics.RewardToRisk(mean, math.Sqrt((m.Squares-m.Sum*mean)/(m.Bars-1)), barsPerYear)
	if math.IsNaN(ratio) {
		return 0
	}
	return ratio
}
