package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/backtest/metrics"
)

const eulerMascheroni = 0.5772156649015329

// TrackRecord is what decides how far a Sharpe ratio can be trusted.
type TrackRecord struct {
	Bars int
	// Sharpe is the ratio a bar, not a year.
	Sharpe float64
	// Kurtosis is 3 for normal returns.
	Skew, Kurtosis float64
}

// TrackRecordOf measures returns in excess of cash.
func TrackRecordOf(excess []float64) TrackRecord {
	variance := stat.Moment(2, excess, nil)
	return TrackRecord{
		Bars:     len(excess),
		Sharpe:   metrics.Sharpe(excess, 1),
		Skew:     stat.Moment(3, excess, nil) / math.Pow(variance, 1.5),
		Kurtosis: stat.Moment(4, excess, nil) / (variance * variance),
	}
}

// ProbabilisticSharpe is the confidence that the true Sharpe ratio a bar lies
// above the benchmark.
func (r TrackRecord) ProbabilisticSharpe(benchmark float64) float64 {
	variance := (1 - r.Skew*r.Sharpe + (r.Kurtosis-1)/4*r.Sharpe*r.Sharpe) / float64(r.Bars-1)
	return distuv.UnitNormal.CDF((r.Sharpe - benchmark) / math.Sqrt(variance))
}

// DeflatedSharpe is the confidence that the best of several trials is better
// than luck would make it. The variance is that of the trials' Sharpe ratios a bar.
func (r TrackRecord) DeflatedSharpe(trials int, variance float64) float64 {
	return r.ProbabilisticSharpe(LuckiestSharpe(trials, variance))
}

// LuckiestSharpe is the highest Sharpe ratio to expect among independent trials without skill.
func LuckiestSharpe(trials int, variance float64) float64 {
	if trials < 2 {
		return 0
	}
	n, quantile := float64(trials), distuv.UnitNormal.Quantile
	return math.Sqrt(variance) * ((1-eulerMascheroni)*quantile(1-1/n) + eulerMascheroni*quantile(1-1/(n*math.E)))
}
