package sim

import (
	"math"
	"math/rand/v2"
)

// record writes bars down with the faults of real files.
type record struct {
	dice
	volatility float64
	// tick is the step of the log price, and rounding what the last close lost to it.
	tick, rounding float64
	// Rates by the bar: of a price that is repeated once, of a halt, of a bad wick
	// or open, of a lost range and of a move that dwarfs the rest.
	holidays, halts, misprints, holes, shocks float64
	// Opens are missing before bar opensFrom, and ranges before bar rangesFrom.
	opensFrom, rangesFrom int

	bars, halted int
	// unseen is the move since the last price that was written.
	unseen float64
}

func newRecord(rng *rand.Rand, volatility float64) record {
	const longest = 2000
	d := dice{rng}
	r := record{
		dice: d, volatility: volatility, tick: volatility * d.sometimes(0.2, 0.05, 1) * d.between(0.3, 1.5),
		holidays: d.sometimes(0.1, 0, 0.06), halts: d.sometimes(0.1, 0, 0.003),
		misprints: d.sometimes(0.25, 0, 0.01), holes: d.sometimes(0.1, 0, 0.3), shocks: d.sometimes(0.2, 0, 0.0007),
	}
	switch kind := d.Float64(); {
	case kind < 0.08:
		r.opensFrom = math.MaxInt
	case kind < 0.11:
		r.rangesFrom = math.MaxInt
	case kind < 0.15:
		r.opensFrom = d.IntN(longest)
	case kind < 0.22:
		r.opensFrom = d.IntN(longest)
		r.rangesFrom = r.opensFrom
	}
	return r
}

func (r *record) write(bar logBar) logBar {
	r.bars++
	if r.chance(r.shocks) {
		r.unseen += 15 * r.volatility * r.NormFloat64()
	}
	bar = bar.each(func(x float64) float64 { return x + r.unseen })
	if r.stopped() {
		r.unseen = bar.close
		return r.omit(logBar{})
	}
	r.unseen = 0
	if r.tick > 0 {
		exact := bar.close + r.rounding
		bar = bar.each(func(x float64) float64 { return r.tick * math.Round((x+r.rounding)/r.tick) })
		r.rounding = exact - bar.close
	}
	if r.chance(r.misprints) {
		slip := 8 * r.volatility * r.NormFloat64()
		bar.high, bar.low = max(bar.high, slip), min(bar.low, slip)
		if r.chance(0.2) {
			bar.open = slip
		}
	}
	if r.chance(r.holes) {
		bar.high, bar.low = bar.close, bar.close
	}
	return r.omit(bar)
}

func (r *record) stopped() bool {
	const longestHalt = 30
	r.halted = max(0, r.halted-1)
	if r.chance(r.halts) {
		r.halted = r.IntN(longestHalt)
	}
	return r.halted > 0 || r.chance(r.holidays)
}

func (r *record) omit(bar logBar) logBar {
	if r.bars <= r.opensFrom {
		bar.open = math.NaN()
	}
	if r.bars <= r.rangesFrom {
		bar.high, bar.low = math.NaN(), math.NaN()
	}
	return bar
}
