// Package features describes where assets stand, from the past alone and free of
// scale: a [Tracker] for one, and a [Universe] of several. It may import market and risk.
package features

import (
	"errors"
	"math"
	"slices"
)

const (
	// FeatureClip bounds every feature, so that no bar can dominate a network.
	FeatureClip = 4

	// untriedVolatility is σ until the price first moves.
	untriedVolatility = 0.01
	// lastingMove caps, in units of σ, what the slow averages take from one bar,
	// or a single crash would inflate σ for years.
	lastingMove = 10
	// staleBars unchanged prices in a row mean that the asset is not trading.
	staleBars = 5
	// deepestFall stands in for a total loss, which has no logarithm.
	deepestFall = -0.9999
)

// horizons are the spans, in bars, of the return features.
var horizons = [...]int{1, 5, 21, 63, 252}

// PriceFeatures is the number of features that a [Tracker] gives.
const PriceFeatures = len(horizons) + 5

// Tracker follows one asset bar by bar and describes where it stands, from the
// past alone and free of scale. The zero value has seen nothing. It survives JSON
// unchanged, so a model can go on from its last training bar.
type Tracker struct {
	// Averages of the size of returns. Sizes rather than squares: one jump then
	// says less about the next bar, as it should.
	Days    Average `json:"days"`
	Weeks   Average `json:"weeks"`
	Quarter Average `json:"quarter"`
	// Year leaves out unchanged prices, so a run of them cannot take σ to zero.
	Year Average `json:"year"`
	// Falls counts losses twice and gains not at all.
	Falls Average `json:"falls"`
	// Levels holds the latest log prices, from an arbitrary origin.
	Levels []float64 `json:"levels"`
}

// Average is an exponentially weighted mean that needs no starting value.
type Average struct {
	Sum    float64 `json:"sum"`
	Weight float64 `json:"weight"`
}

func (a *Average) add(x, halfLife float64) {
	decay := math.Exp2(-1 / halfLife)
	a.Sum, a.Weight = decay*a.Sum+x, decay*a.Weight+1
}

// volatility is the standard deviation of normal returns of this mean size.
func (a Average) volatility() float64 {
	if a.Weight == 0 {
		return 0
	}
	return a.Sum / a.Weight * math.Sqrt(math.Pi/2)
}

// Validate refuses a state that no prices could have led to.
func (t *Tracker) Validate() error {
	for _, a := range []Average{t.Days, t.Weeks, t.Quarter, t.Year, t.Falls} {
		if a.Sum < 0 || a.Weight < 0 {
			return errors.New("a trailing volatility is negative")
		}
	}
	return nil
}

// Clone gives a copy that goes its own way.
func (t *Tracker) Clone() Tracker {
	clone := *t
	clone.Levels = slices.Clone(t.Levels)
	return clone
}

// Observe moves on by one bar with the given simple return.
func (t *Tracker) Observe(simpleReturn float64) {
	move := math.Log1p(max(simpleReturn, deepestFall))
	size := math.Abs(move)
	lasting := min(size, lastingMove*t.Sigma())
	t.Days.add(size, 3)
	t.Weeks.add(size, 11)
	t.Quarter.add(lasting, 63)
	t.Falls.add(size-move, 6)
	if move != 0 {
		t.Year.add(lasting, 252)
	}
	if len(t.Levels) == 0 {
		t.Levels = []float64{0}
	}
	t.Levels = append(t.Levels, t.Levels[len(t.Levels)-1]+move)
	t.Levels = t.Levels[max(0, len(t.Levels)-1-horizons[len(horizons)-1]):]
}

// Sigma is the trailing volatility σ of one bar, the unit of features and rewards.
// It leans on the last weeks, rises faster after losses and is drawn to the year's level.
func (t *Tracker) Sigma() float64 {
	if t.Year.Sum == 0 {
		return untriedVolatility
	}
	return 0.5*t.Weeks.volatility() + 0.2*t.Falls.volatility() + 0.1*t.Quarter.volatility() + 0.2*t.Year.volatility()
}

// level is the volatility over the last months, which moves too slowly to trade on.
func (t *Tracker) level() float64 {
	if t.Year.Sum == 0 {
		return untriedVolatility
	}
	return (t.Quarter.volatility() + t.Year.volatility()) / 2
}

// Stale reports whether the price has stood still for the last few bars, or is yet to be seen for as many.
func (t *Tracker) Stale() bool {
	if len(t.Levels) <= staleBars {
		return true
	}
	latest := t.Levels[len(t.Levels)-1-staleBars:]
	return slices.Min(latest) == slices.Max(latest)
}

// Features appends to dst the returns over each horizon, in units of σ√h, and
// the log ratio of each trailing volatility to σ.
func (t *Tracker) Features(dst []float32) []float32 {
	sigma, now := t.Sigma(), len(t.Levels)-1
	for _, horizon := range horizons {
		feature := 0.0
		if bars := min(horizon, now); bars > 0 {
			feature = (t.Levels[now] - t.Levels[now-bars]) / (sigma * math.Sqrt(float64(bars)))
		}
		dst = append(dst, clipFeature(feature))
	}
	for _, average := range [...]Average{t.Days, t.Weeks, t.Quarter, t.Year, t.Falls} {
		dst = append(dst, clipFeature(math.Log(average.volatility()/sigma)))
	}
	return dst
}

func clipFeature(x float64) float32 { return float32(max(-FeatureClip, min(x, FeatureClip))) }
