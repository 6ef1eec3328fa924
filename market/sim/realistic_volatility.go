package sim

import "math"

// volatility has a log that is the sum of parts which last days, weeks, months and years.
// It has a mean square of about one.
type volatility struct {
	parts  [4]part
	centre float64
	// run is a sum of the last few moves, and usualRun the mean of its size.
	run, usualRun float64
}

// part is an autoregression, pushed by the last move, by the size of the run and by news of its own.
type part struct{ value, keep, fall, size, news float64 }

func newVolatility(d dice, c character, stepsADay int) volatility {
	v := volatility{usualRun: math.Sqrt(2 / math.Pi)}
	for i, speed := range [...]struct{ halfLife, spread, leverage float64 }{
		{d.between(1, 3), d.between(0.08, 0.18), 0.8},
		{d.between(6, 20), d.between(0.1, 0.22), 1},
		{d.between(30, 100), d.between(0.08, 0.24), 0.55},
		{d.between(250, 1000), d.between(0.18, 0.42), 0.1},
	} {
		keep, spread := math.Exp2(-1/(speed.halfLife*float64(stepsADay))), c.unrest*speed.spread
		push, leverage := spread*math.Sqrt(1-keep*keep), c.leverage*speed.leverage
		v.parts[i] = part{
			value: spread * d.NormFloat64(), keep: keep,
			fall: push * leverage, size: push * c.reaction,
			// A run lasts some days, so its pushes add up to thrice their variance.
			news: push * math.Sqrt(max(0.05, 1-leverage*leverage-3*c.reaction*c.reaction)),
		}
		v.centre += 1.4 * spread * spread // The parts share their pushes, so their sum has more than their variances.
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
	const most, runKeep, usualGain, sizeSpread = 4, 0.8, 0.004, 0.6
	move = max(-most, min(move, most))
	v.run = runKeep*v.run + math.Sqrt(1-runKeep*runKeep)*move
	size := (math.Abs(v.run) - v.usualRun) / sizeSpread
	v.usualRun += usualGain * (math.Abs(v.run) - v.usualRun)
	for i := range v.parts {
		p := &v.parts[i]
		// News is skewed: volatility leaps up and sinks back.
		p.value = p.keep*p.value - p.fall*move + p.size*size + p.news*(d.ExpFloat64()-1)
	}
}
