package features

import (
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/internal/f32"
)

// listingSlack is how many bars an asset may lack before it counts as newer than the rest. Holidays take fewer.
const listingSlack = 10

// backfill gives each asset that listed late the older ones' mean return for the bars before, at its own
// volatility. Zeros there would make it look nearly riskless. The oldest asset has shown so many bars.
func (s *CrossSection) backfill(bars int) {
	start := recentBars - min(bars, recentBars)
	var common []float32
	for asset := range s.levels {
		tracker, recent := &s.of.trackers[asset], s.recent(asset)
		shown := len(tracker.Levels) - 1
		if shown < 0 || shown+listingSlack >= recentBars-start {
			continue
		}
		listing := slices.IndexFunc(recent, func(r float32) bool { return r != 0 })
		if listing < 0 {
			listing = recentBars - shown
		}
		if listing <= start+listingSlack {
			continue
		}
		if common == nil {
			common, s.backfilled = s.commonMoves(start), make([][]float32, len(s.levels))
		}
		level := s.Level(asset)
		if level == 0 {
			level = max(tracker.level(), s.meanLevel) // Its few bars may have been calm by chance.
		}
		filled := slices.Clone(recent)
		f32.Affine(filled[:listing], common[:listing], float32(level), 0)
		s.backfilled[asset] = filled
	}
}

// commonMoves is the mean of the assets' recent returns, each in units of its own
// volatility, brought back to a volatility of 1. The bars before start are empty.
func (s *CrossSection) commonMoves(start int) []float32 {
	common, size := make([]float32, recentBars), 0.0
	for asset, level := range s.levels {
		if level > 0 {
			f32.AddScaled(common, s.recent(asset), 1/level)
		}
	}
	for _, move := range common {
		size += math.Abs(float64(move)) * math.Sqrt(math.Pi/2) / float64(recentBars-start)
	}
	if size > 0 {
		f32.Affine(common, common, float32(1/size), 0)
	}
	return common
}
