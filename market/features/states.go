package features

import (
	"github.com/drl-trade/drl-trade/market"
)

// States holds what is seen of one asset at each of a run of bars.
type States struct {
	// Width is the number of features in a row.
	Width    int
	Features []float32
	Sigma    []float64
	Stale    []bool
}

// Len is the number of bars.
func (s *States) Len() int { return len(s.Sigma) }

// Row is the features of one bar.
func (s *States) Row(bar int) []float32 { return s.Features[bar*s.Width:][:s.Width] }

// Follow records the bar at which the tracker stands and then moves it through the
// returns, recording each. The user's features follow its own, from the given columns.
func (t *Tracker) Follow(returns []float64, scalers Scalers, columns []market.Column, asset int) *States {
	s, own := &States{Width: PriceFeatures + len(scalers)}, make([]float64, len(scalers))
	for row := range len(returns) + 1 {
		if row > 0 {
			t.Observe(returns[row-1])
		}
		for i, column := range columns {
			own[i] = column.Of(asset)[row]
		}
		s.Features = scalers.Append(t.Features(s.Features), own)
		s.Sigma, s.Stale = append(s.Sigma, t.Sigma()), append(s.Stale, t.Stale())
	}
	return s
}
