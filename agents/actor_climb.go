package agents

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/risk"
)

// climber holds what a portfolio's actor needs to work out its gradient.
type climber struct {
	// gradient is that of the actor's objective by one row's weights, in returns.
	gradient, byCost, byVolatility, probe []float64
	byTilt                                []float32
	shape, onward                         risk.Distribution
	choice                                risk.Choice
}

func newClimber(rows, assets int) climber {
	vector := func() []float64 { return make([]float64, assets) }
	return climber{gradient: vector(), byCost: vector(), byVolatility: vector(), probe: vector(), byTilt: make([]float32, rows*assets)}
}

// teachActor climbs the rule's score, less the exact costs of coming from the
// actor's own last weights and going on to its next, less the pull of the anchor.
func (l *portfolioLearner) teachActor(moves []Move) {
	assets := len(l.gradient)
	for row, move := range moves {
		scene, weights, means := l.now.scenes[row], l.now.weights(row), rowOf(l.edges.means, row, assets)
		clear(l.byCost)
		move.Entry(l.byCost, weights, l.around.weights(2*row))
		move.Cost(l.byCost, weights, l.around.weights(2*row+1))
		floats.SubTo(l.gradient, means, l.byCost)
		anchor, unit := scene.Anchor()
		l.pullToward(anchor, weights, rowOf(l.edges.units, row, assets))
		if l.rule != (risk.Mean{}) {
			l.priceRisk(row, weights, means)
		}
		l.keepAllowed(scene, weights)
		for asset, slope := range l.gradient {
			l.byTilt[row*assets+asset] = float32(-anchor[asset] * slope / unit / float64(len(moves)))
		}
	}
	l.parts[actorPart].online.Backward(&l.now.workspace, l.byTilt, nil)
}

// pullToward charges for the variance, over the assets, of weight over anchor: for
// the mix and not the size. An edge of Anchoring σ a bar then doubles a weight.
func (l *portfolioLearner) pullToward(anchor, weights, units []float64) {
	const leastSize = 0.1
	full := floats.Sum(anchor)
	mean, size := floats.Sum(weights)/full, max(floats.Norm(weights, 1)/full, leastSize)
	strength := l.network.settings.Anchoring * weighted(units, anchor) / full / size
	for asset, weight := range anchor {
		if weight > 0 {
			l.gradient[asset] -= strength * (weights[asset]/weight - mean)
		}
	}
}

// priceRisk takes from the gradient what the rule charges for risk. Weights reach
// the critic's distributions through their mean and their volatility alone.
func (l *portfolioLearner) priceRisk(row int, weights, means []float64) {
	scene := l.now.scenes[row]
	mean, volatility := weighted(means, weights), scene.Volatility(l.byVolatility, weights)
	l.outcome.Decode(&l.shape, rowOf(l.shapes.out, row, l.outcome.Size()))
	l.shape.Affine(&l.choice.NextBar, volatility, mean)
	if rule, ok := l.rule.(risk.CVaRLimit); ok {
		rule.Limit *= aversion(rule) / l.aversions[row]
		l.respectLimit(rule, weights, means)
		return
	}

	_, unit := scene.Anchor()
	l.returns.Decode(&l.onward, rowOf(l.later.out, row, l.returns.Size()))
	z := &l.choice.Return
	prepend(z, l.onward, l.network.settings.Gamma*unit, mean, volatility*l.shape.StdDev())
	l.rule.ScoreGradient(&l.slopes, l.choice)
	byMean, variance := floats.Sum(l.slopes.Values), z.Variance()
	if byMean <= 0 || variance == 0 {
		return
	}
	// Each value of Z moves from the mean in proportion to its distance. Dividing
	// by the slope of the mean puts every rule's score in returns, as costs are.
	byVolatility := (floats.Dot(l.slopes.Values, z.Values) - byMean*z.Mean()) * volatility * l.shape.Variance() / variance
	floats.AddScaled(l.gradient, byVolatility/byMean, l.byVolatility)
}

// respectLimit differentiates through scaling the weights down into the limit.
// Size then earns nothing, and the actor seeks the most return for its CVaR.
func (l *portfolioLearner) respectLimit(rule risk.CVaRLimit, weights, means []float64) {
	cvar := rule.Risk(l.choice)
	if cvar <= rule.Limit || weighted(means, weights) <= 0 {
		return
	}
	rule.RiskGradient(&l.slopes, l.choice)
	price := weighted(l.gradient, weights) / cvar
	floats.AddScaled(l.gradient, -price*floats.Sum(l.slopes.Values), means)
	floats.AddScaled(l.gradient, -price*floats.Dot(l.slopes.Values, l.shape.Values), l.byVolatility)
}

// keepAllowed drops the part of the gradient that leads out of the allowed weights.
// Unlike the projection's own derivative, this lets a weight come back from a bound.
func (l *portfolioLearner) keepAllowed(scene Scene, weights []float64) {
	const reach = 1e-5
	steepest := floats.Norm(l.gradient, math.Inf(1))
	if steepest == 0 {
		return
	}
	step := reach / steepest
	scene.Project(floats.AddScaledTo(l.probe, weights, step, l.gradient))
	floats.Scale(1/step, floats.SubTo(l.gradient, l.probe, weights))
}
