package market

import (
	"errors"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/data"
)

const (
	// recentBars of every asset's returns stand in for a covariance matrix, which
	// keeps all that is measured of a portfolio linear in its assets.
	recentBars = 248
	// SeasoningBars is how many prices a new asset must show before it is held.
	SeasoningBars = 30
)

// AssetTracker follows one asset of a portfolio. The zero value has seen nothing,
// and it survives JSON unchanged.
type AssetTracker struct {
	// Tracker sees only the bars on which the asset traded.
	Tracker Tracker `json:"tracker"`
	// Recent holds its return at each of the calendar's latest bars.
	Recent []float32 `json:"recent"`
}

// Validate refuses a state that no prices could have led to.
func (a *AssetTracker) Validate() error {
	if len(a.Recent) != recentBars {
		return errors.New("an asset's recent returns are incomplete")
	}
	return a.Tracker.Validate()
}

// level is the volatility over the last months, which moves too slowly to trade on.
func (a *AssetTracker) level() float64 {
	if t := &a.Tracker; t.Year.Sum > 0 {
		return (t.Quarter.volatility() + t.Year.volatility()) / 2
	}
	return untriedVolatility
}

// Universe is the assets of a portfolio as they stand at one bar.
type Universe struct {
	Terms    Terms
	Trackers []AssetTracker
	// Own, if set, gives an asset's features of the user's own at a row.
	Own func(asset, row int) []float32
}

// Follow records the bar of prices at which the trackers stand, as row 0, and then
// moves them through every later bar. A row depends on no later one, and an
// asset that has not listed changes nothing that is said of the others.
func (u Universe) Follow(prices *data.Prices, from int) *Scenes {
	rows := prices.Len() - from
	s := &Scenes{Sharpes: make([]float64, len(u.Trackers)), terms: u.Terms, scenes: make([]Scene, rows)}
	returns := make([][]float64, len(u.Trackers))
	for asset := range u.Trackers {
		tracker := &u.Trackers[asset]
		returns[asset] = Returns(prices.Assets[asset])[from:]
		series := make([]float32, recentBars, recentBars+rows-1)
		copy(series, tracker.Recent)
		for _, r := range returns[asset][1:] {
			series = append(series, float32(r))
		}
		s.returns, tracker.Recent = append(s.returns, series), slices.Clone(series[rows-1:])
	}
	for row := range rows {
		for asset := range u.Trackers {
			if row > 0 && !math.IsNaN(prices.Assets[asset].Close[from+row]) {
				u.Trackers[asset].Tracker.Observe(returns[asset][row])
			}
		}
		s.scenes[row] = Scene{of: s, row: row}
		u.record(&s.scenes[row], prices.Slice(0, from+row+1))
	}
	return s
}

func (u Universe) record(s *Scene, past *data.Prices) {
	assets, oldest := len(u.Trackers), 0
	s.sigmas, s.levels = make([]float32, assets), make([]float32, assets)
	for asset := range u.Trackers {
		tracker := &u.Trackers[asset]
		oldest = max(oldest, len(tracker.Tracker.Levels)-1)
		s.features = tracker.Tracker.Features(s.features)
		if u.Own != nil {
			s.features = append(s.features, u.Own(asset, s.row)...)
		}
		if asset == 0 {
			s.features = slices.Grow(s.features, len(s.features)*(assets-1))
		}
		if _, listed := Quote(past, asset); listed && len(tracker.Tracker.Levels) > SeasoningBars {
			s.sigmas[asset], s.levels[asset] = float32(tracker.Tracker.Sigma()), float32(tracker.level())
		}
	}
	s.remembered = rememberedShare(oldest)
	s.complete()
}
