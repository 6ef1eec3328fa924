package sim

import "math"

// volatility has a log that is the sum of parts which last days, weeks, months and years.
// It has a mean square of about one.
type volatility struct {
	parts  [4]part
	centre float64
}

// part is an autoregression, pushed by the last move, by its size and by news of its own.
type part struct{ value, keep, fall, size, news float64 }

func newVolatility(d dice, c character, stepsADay int) volatility {
	var v volatility
	unrest := d.between(0.7, 1.3) * (1 - d.sometimes(0.04, 0.5, 1))
	for i, speed := range [...]struct{ halfLife, spread, leverage float64 }{
		{d.between(1, 3), d.between(0.1, 0.22), 0.8},
		{d.between(6, 20), d.between(0.1, 0.26), 1},
		{d.between(30, 100), d.between(0.08, 0.26), 0.7},
		{d.between(250, 1000), d.between(0.12, 0.35), 0.3},
	} {
		keep, spread := math.Exp2(-1/(speed.halfLife*float64(stepsADay))), unrest*speed.spread
		push, leverage := spread*math.Sqrt(1-keep*keep), c.leverage*speed.leverage
		v.parts[i] = part{
			value: spread * d.NormFloat64(), keep: keep,
			fall: push * leverage, size: push * c.reaction,
			news: push * math.Sqrt(max(0.05, 1-leverage*leverage-c.reaction*c.reaction)),
		}
		v.centre += spread * spread
	}
	return v
}

// mostLogVolatility stops the rare path that would run away.
const mostLogVolatility = 2.3

func (v *volatility) level() float64 {
	sum := -v.centre
	for i := range v.parts {
		sum += v.parts[i].value
	}
	return math.Exp(min(sum, mostLogVolatility))
}

// follow takes the last move, in units of the level.
func (v *volatility) follow(d dice, move float64) {
	const most, meanSize, sizeSpread = 4, 0.77, 0.63
	move = max(-most, min(move, most))
	size := (math.Abs(move) - meanSize) / sizeSpread
	for i := range v.parts {
		p := &v.parts[i]
		// News is skewed: volatility leaps up and sinks back.
		p.value = p.keep*p.value - p.fall*move + p.size*size + p.news*(d.ExpFloat64()-1)
	}
}
