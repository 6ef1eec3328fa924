package market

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

// Rows is the features of the bars from from up to to.
func (s *States) Rows(from, to int) []float32 { return s.Features[from*s.Width : to*s.Width] }

// Row is the features of one bar.
func (s *States) Row(bar int) []float32 { return s.Rows(bar, bar+1) }

// Append adds the bar at which the tracker stands, with the user's own features after its own.
func (s *States) Append(tracker *Tracker, own ...float32) {
	s.Width = PriceFeatures + len(own)
	s.Features = append(tracker.Features(s.Features), own...)
	s.Sigma = append(s.Sigma, tracker.Sigma())
	s.Stale = append(s.Stale, tracker.Stale())
}

// Follow records the bar at which the tracker stands and then moves it through
// the returns, recording each. own, which may be nil, gives the user's features for a row.
func (t *Tracker) Follow(returns []float64, own func(row int) []float32) *States {
	states := new(States)
	for row := range len(returns) + 1 {
		if row > 0 {
			t.Observe(returns[row-1])
		}
		if own == nil {
			states.Append(t)
		} else {
			states.Append(t, own(row)...)
		}
	}
	return states
}

// Positions spreads n positions evenly over those allowed, from the lowest.
func (t Terms) Positions(n int) []float64 {
	low, high := t.Bounds()
	positions := make([]float64, n)
	for i := range positions {
		positions[i] = (low*float64(n-1-i) + high*float64(i)) / float64(n-1)
	}
	return positions
}
