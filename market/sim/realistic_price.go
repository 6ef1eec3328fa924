package sim

import (
	"math"
	"math/rand/v2"
)

const daysAWeek, daysAQuarter, daysToRecover = 5, 63, 4

// price moves one [Realistic] asset by steps of a day or less.
type price struct {
	dice
	character
	volatility   volatility
	drift, scale float64
	// clock has the relative volatility of each step of a day.
	clock []float64
	step  int
	// owed is how far the true price lies above the last close.
	owed float64
	// excess is the overshoot that is still to be taken back.
	excess float64
	// trend is a slow process of unit size, which mood turns into lag.
	trend float64
}

func newPrice(rng *rand.Rand, stepsADay int, drift, scale float64) *price {
	d := dice{rng}
	c := newCharacter(d)
	p := &price{dice: d, character: c, volatility: newVolatility(d, c, stepsADay), drift: drift, clock: []float64{1}}
	p.step = d.IntN(daysAWeek*daysAQuarter) * stepsADay
	if stepsADay > 1 {
		p.clock = make([]float64, stepsADay)
		swing := d.between(0.1, 0.5)
		for i := range p.clock {
			p.clock[i] = math.Exp(swing * (math.Cos(2*math.Pi*float64(i)/float64(stepsADay)) - swing/2))
		}
	}
	jumps := c.jumpRate*(c.jumpSize*c.jumpSize+c.jumpMean*c.jumpMean) + c.earnings*c.earnings/daysAQuarter
	p.scale = scale / math.Sqrt(1+jumps+c.night*(c.weekend-1)/daysAWeek)
	return p
}

// next takes a unit normal for the night and one for the day.
func (p *price) next(nightShock, dayShock float64) logBar {
	level := p.volatility.level()
	gap := p.overnight(nightShock)
	spread := math.Sqrt(1-p.night) * p.clock[p.step%len(p.clock)] * p.lognormal(p.flicker)
	body := spread * p.skewed(dayShock)
	p.volatility.follow(p.dice, gap+body)
	if p.chance(p.jumpRate) { // News that is soon digested, and leaves volatility as it was.
		if jump := p.jumpMean + p.jumpSize*p.NormFloat64(); p.chance(2 * p.night) {
			gap += jump
		} else {
			body += jump
		}
	}
	if p.step%(daysAQuarter*len(p.clock)) == 0 {
		gap += p.earnings * p.NormFloat64()
	}
	p.step++
	unit := p.scale * level
	gap, body = unit*gap, unit*body
	back := p.excess / daysToRecover
	p.excess += p.overshoot*(gap+body) - back
	return p.quote(gap, body-back+p.drift-unit*unit/2, unit*spread, unit)
}

func (p *price) skewed(shock float64) float64 { return shock - p.skew*(shock*shock-1) }

func (p *price) overnight(shock float64) float64 {
	const flicker = 0.3
	if p.step%len(p.clock) != 0 {
		return 0
	}
	variance := p.night * float64(len(p.clock))
	if p.step%(daysAWeek*len(p.clock)) == 0 {
		variance *= p.weekend
	}
	return math.Sqrt(variance) * p.lognormal(flicker) * p.skewed(shock)
}

// quote turns the true moves into the prices that are seen.
func (p *price) quote(gap, body, spread, unit float64) logBar {
	const closingBounce, trendKeep = 0.4, 0.99
	p.trend = trendKeep*p.trend + math.Sqrt(1-trendKeep*trendKeep)*p.NormFloat64()
	var bar logBar
	bar.open = (1-p.staleOpen)*(gap+p.owed/2) + p.bounce*unit*p.NormFloat64()
	owed := (p.lag+p.mood*p.trend)*(gap+body) + closingBounce*p.bounce*unit*p.NormFloat64()
	bar.close, p.owed = p.owed+gap+body-owed, owed

	// The extremes are those of a Brownian bridge from the open to the close.
	body = bar.close - bar.open
	reach := func() float64 { return math.Sqrt(body*body+2*spread*spread*p.ExpFloat64())/2 - p.sparse*spread }
	middle := bar.open + body/2
	bar.high, bar.low = middle+reach(), middle-reach()
	return bar.widened()
}
