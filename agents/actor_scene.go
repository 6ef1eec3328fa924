package agents

// Scene is what is known of a market of several assets at one bar. Slices of
// weights have one for each asset, and returns are in excess of cash.
type Scene interface {
	// Observe appends a row of Shape.Features for each asset.
	Observe(dst []float32) []float32
	// Anchor is the portfolio that an untrained actor holds, and its volatility.
	// The actor gives no weight to an asset that has none in it.
	Anchor() (weights []float64, volatility float64)
	// Project moves weights to the nearest that may be held.
	Project(weights []float64)
	// Expect writes each asset's mean return before its features are read, and the
	// unit in which the critic learns what they add.
	Expect(means, units []float64)
	// Describe appends the Problem.Traits of a portfolio, and gives its volatility.
	Describe(dst []float32, weights []float64) (traits []float32, volatility float64)
	// Volatility gives the same, and writes its derivative by each weight.
	Volatility(gradient, weights []float64) float64
}

// Move is one bar of a market's history, which teaches every portfolio.
type Move interface {
	// Scenes are the one at which weights are chosen, and its neighbours.
	Scenes() (before, now, after Scene)
	// Surprises writes how far each asset's return passed its mean, in its unit.
	Surprises(dst []float64)
	// Return is what the weights earned, before any cost.
	Return(weights []float64) float64
	// Cost is what it takes to hold the weights and then move on to those after.
	// To a gradient that is not nil it adds the derivative by the weights.
	Cost(gradient, weights, after []float64) float64
	// Entry adds to gradient the derivative of the cost of reaching the weights from those before.
	Entry(gradient, weights, before []float64)
}
