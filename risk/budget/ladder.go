package budget

import (
	"math"
	"sync"
)

// Tuned returns the family's best policy for any book. It is tuned when first
// needed for each doubling of the usual volatility, at the top of that range,
// so a decision depends on its own state and on nothing seen before or after.
// Without a volatility above zero it holds nothing.
func (s *Simulator) Tuned(f Family) Policy {
	var l ladder
	for i := range l {
		l[i] = sync.OnceValue(func() Policy { return s.Tune(f, math.Ldexp(lowestRung, i), s.terms.Aim()) })
	}
	return &l
}

// lowestRung puts the rungs at 1.25%, 2.5%, 5%, 10%, 20% and so on, to 160%.
const lowestRung = 0.0125

type ladder [8]func() Policy

func (l *ladder) Exposure(s State) float64 {
	if sum := s.Volatility + s.Usual + s.Used + s.TimeLeft + s.Held; !(s.Volatility > 0 && s.Usual > 0) || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return 0
	}
	// No simulated forecast is calmer than this. One that is, as stale prices
	// give, would size the position for a market without gaps.
	s.Volatility = max(s.Volatility, s.Usual/3)
	rung := 0
	for top := lowestRung; top < s.Usual && rung < len(l)-1; top *= 2 {
		rung++
	}
	return l[rung]().Exposure(s)
}
