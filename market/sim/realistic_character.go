package sim

// character is what sets one [Realistic] asset apart. Sizes are in units of its
// current volatility, and rates are by the step.
type character struct {
	// leverage is the correlation of a fall with a rise in volatility, and reaction
	// that of a run of moves either way (Zumbach, 2009).
	leverage, reaction float64
	// unrest scales how far volatility wanders.
	unrest float64
	// flicker is the spread of the log volatility that lasts a single step.
	flicker float64
	// skew deepens falls and trims rises.
	skew float64
	// night is the share of the variance that comes while the market is shut, and
	// weekend how many nights' worth a weekend brings.
	night, weekend float64
	// Jumps come at random, and earnings once a quarter.
	jumpRate, jumpSize, jumpMean, earnings float64
	// lag is the share of a move that shows only in the next step.
	lag float64
	// mood is how far lag wanders over the months, between times of trend and of reversal.
	mood float64
	// overshoot is the share of a move that is taken back over the next week or so.
	overshoot float64
	// staleOpen is the share of the night's move that the open misses, as that of an index does.
	staleOpen float64
	// bounce is the noise in an open. A close has less.
	bounce float64
	// sparse trims each end of the range, for prices that are seen only now and then.
	sparse float64
}

func newCharacter(d dice) character {
	c := character{
		reaction: d.between(0.05, 0.3), flicker: d.between(0.03, 0.18),
		unrest: d.between(0.75, 1.2) * (1 - d.sometimes(0.04, 0.5, 1)),
		night:  d.between(0.08, 0.35), weekend: d.between(1, 1.8),
		jumpRate: d.between(0, 0.01), jumpSize: d.between(1.5, 3),
		lag: 0.01 + 0.025*d.NormFloat64(), mood: d.between(0, 0.08), overshoot: d.sometimes(0.6, 0, 0.12),
		bounce: d.sometimes(0.6, 0, 0.25), sparse: d.between(-0.05, 0.15),
	}
	switch kind := d.Float64(); {
	case kind < 0.4:
		c.asIndex(d)
	case kind < 0.72:
		c.asStock(d)
	default:
		c.asOther(d)
	}
	return c
}

// asIndex also serves for funds and portfolios of stocks.
func (c *character) asIndex(d dice) {
	c.leverage, c.skew = d.between(0.4, 0.9), d.between(0, 0.09)
	c.jumpRate, c.jumpMean = c.jumpRate/2, -d.between(0, 1.5)
	c.lag += d.sometimes(0.2, 0, 0.2)
	switch {
	case d.chance(0.35):
		c.staleOpen, c.bounce = min(1, d.between(0.2, 1.2)), 0
	case d.chance(0.3): // The fund trades while its home market is shut.
		c.night = d.between(0.35, 0.65)
	}
}

func (c *character) asStock(d dice) {
	c.leverage, c.skew = d.between(0.1, 0.55), d.between(-0.05, 0.03)
	c.flicker, c.unrest = c.flicker+0.07, 0.8*c.unrest
	c.jumpSize, c.earnings = d.between(1.5, 3.5), d.sometimes(0.7, 0.5, 3.5)
}

func (c *character) asOther(d dice) {
	c.leverage, c.skew = d.between(-0.3, 0.35), d.between(-0.04, 0.06)
	c.night = d.between(0.1, 0.6)
	if d.chance(0.4) { // It trades round the clock.
		c.night, c.bounce = d.between(0, 0.02), 0
		c.flicker += d.sometimes(0.4, 0, 0.3)
	}
}
