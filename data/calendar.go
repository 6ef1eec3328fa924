package data

import (
	"math"
	"slices"
	"time"
)

const daysPerYear = 365.25

// BarLength returns the typical time from one bar to the next: 24 hours for
// daily bars. It is 0 if there are fewer than two.
func (p *Prices) BarLength() time.Duration {
	times := p.Times[:min(p.Len(), 250)]
	if len(times) < 2 {
		return 0
	}
	steps := make([]time.Duration, len(times)-1)
	for i := range steps {
		steps[i] = times[i+1].Sub(times[i])
	}
	slices.Sort(steps)
	return steps[(len(steps)-1)/2]
}

// BarsPerYear returns how many bars a year holds.
func (p *Prices) BarsPerYear() float64 {
	n := min(p.Len(), 250)
	if n < 2 {
		return 252
	}
	rate := float64(n-1) * daysPerYear * 24 / p.Times[n-1].Sub(p.Times[0]).Hours()
	for _, usual := range []float64{1, 4, 12, 52, 252, 365, 8760} {
		if math.Abs(rate/usual-1) < 0.08 {
			return usual
		}
	}
	return rate
}
