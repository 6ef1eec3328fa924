package agents

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk"
)

// Allocator evaluates a portfolio's network at one scene after another, for any
// number of assets. It owns the buffers, so each goroutine needs its own.
type Allocator struct {
	network          *Network
	returns, outcome head.Head
	scene            Scene

	actor     proposer
	edges     forecaster
	forecast  bool
	workspace nn.Workspace
	traits    []float32
	later     risk.Distribution
	shape     risk.Distribution
}

// NewAllocator returns an allocator of the network, which must have been trained on a portfolio.
func (n *Network) NewAllocator() *Allocator {
	return &Allocator{network: n, returns: n.settings.returnHead(), outcome: n.settings.outcomeHead()}
}

// See moves to a scene.
func (a *Allocator) See(scene Scene) { a.scene, a.forecast = scene, false }

// Weights gives the actor's portfolio, which is valid until the next call. The rule
// must be the one trained for, though a [risk.CVaRLimit] may have any limit and
// alpha. It remains to scale the weights down into that limit.
func (a *Allocator) Weights(rule risk.Rule) []float64 {
	a.actor.reset()
	a.actor.add(a.scene, aversion(rule))
	a.actor.propose(a.network.parts[actorPart])
	return a.actor.weights(0)
}

func (a *Allocator) mean(weights []float64) float64 {
	if !a.forecast {
		a.edges.forecast(a.network.parts[edgePart], a.scene)
		a.forecast = true
	}
	return weighted(a.edges.means, weights)
}

// Outcome writes to dst the distribution of a portfolio's next return, in units
// of the volatility that it returns. The network must have [Network.HasOutcome].
func (a *Allocator) Outcome(dst *risk.Distribution, weights []float64) (volatility float64) {
	a.traits, volatility = a.scene.Describe(a.traits[:0], weights)
	a.outcome.Decode(dst, a.network.parts[outcomePart].Forward(&a.workspace, a.traits))
	if volatility > 0 {
		floats.AddConst(a.mean(weights)/volatility, dst.Values)
	}
	return volatility
}

// Return writes to dst the distribution of the discounted return Z that follows a portfolio.
func (a *Allocator) Return(dst *risk.Distribution, weights []float64) {
	spread := 0.0
	if a.outcome != nil {
		spread = a.Outcome(&a.shape, weights) * a.shape.StdDev()
	}
	anchor, unit := a.scene.Anchor()
	a.traits, _ = a.scene.Describe(a.traits[:0], anchor)
	a.returns.Decode(&a.later, a.network.parts[returnPart].Forward(&a.workspace, a.traits))
	prepend(dst, a.later, a.network.settings.Gamma*unit, a.mean(weights), spread)
}

// prepend writes to dst the sum of one bar's return, of a given mean and spread,
// and scale times the later ones. It has their joint mean and variance, and the later ones' shape.
func prepend(dst *risk.Distribution, later risk.Distribution, scale, mean, spread float64) {
	stretch := scale
	if laterSpread := later.StdDev(); laterSpread > 0 {
		stretch = math.Hypot(scale, spread/laterSpread)
	}
	later.Affine(dst, stretch, mean+(scale-stretch)*later.Mean())
}

// weighted sums in order, so that assets of weight 0 change no bit of the result.
func weighted(values, weights []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * values[i]
	}
	return sum
}

// forecaster gives each asset's mean return: what its scene expects, and the edge
// that one network, shared by all the assets, reads from its features.
type forecaster struct {
	workspace nn.Workspace
	inputs    []float32
	// edges, means and units run through the assets of one scene after another.
	edges        []float32
	means, units []float64
}

func (f *forecaster) forecast(network *nn.MLP, scenes ...Scene) {
	f.inputs = f.inputs[:0]
	for _, scene := range scenes {
		f.inputs = scene.Observe(f.inputs)
	}
	f.edges = network.Forward(&f.workspace, f.inputs)
	f.means, f.units = resized(f.means, len(f.edges)), resized(f.units, len(f.edges))
	assets := len(f.edges) / len(scenes)
	for row, scene := range scenes {
		scene.Expect(rowOf(f.means, row, assets), rowOf(f.units, row, assets))
	}
	for i, edge := range f.edges {
		f.means[i] += f.units[i] * float64(edge)
	}
}

// proposer runs an actor on some scenes. One network, shared by all the assets,
// gives each a tilt, and its weight is the anchor's times one plus that.
type proposer struct {
	workspace    nn.Workspace
	scenes       []Scene
	rows, inputs []float32
	proposed     []float64
}

func (p *proposer) reset() { p.scenes, p.inputs = p.scenes[:0], p.inputs[:0] }

// add shows the actor a scene, and how hard its rule presses on risk there.
func (p *proposer) add(scene Scene, aversion float64) {
	anchor, volatility := scene.Anchor()
	pressure := 0.0
	if aversion > 0 {
		pressure = max(leastPressure, min(math.Log(aversion*volatility), mostPressure))
	}
	p.scenes, p.rows = append(p.scenes, scene), scene.Observe(p.rows[:0])
	for asset := range anchor {
		p.inputs = append(append(p.inputs, rowOf(p.rows, asset, len(p.rows)/len(anchor))...), float32(pressure))
	}
}

func (p *proposer) propose(actor *nn.MLP) {
	tilts := actor.Forward(&p.workspace, p.inputs)
	p.proposed = resized(p.proposed, len(tilts))
	for row, scene := range p.scenes {
		anchor, _ := scene.Anchor()
		weights := p.weights(row)
		for asset, tilt := range rowOf(tilts, row, len(anchor)) {
			weights[asset] = anchor[asset] * (1 + float64(tilt))
		}
		scene.Project(weights)
	}
}

func (p *proposer) weights(row int) []float64 {
	return rowOf(p.proposed, row, len(p.proposed)/len(p.scenes))
}

// The cvar rule is trained on limits from about twice to a quarter of the
// anchor's risk, so that one actor serves any limit.
const leastPressure, mostPressure = -0.7, 1.4

// aversion is one over the volatility at which a rule starts to hold back, and 0
// for a rule that is free of scale.
func aversion(rule risk.Rule) float64 {
	const goodSharpe = 0.1
	switch rule := rule.(type) {
	case risk.CVaRLimit:
		return distuv.UnitNormal.Prob(distuv.UnitNormal.Quantile(rule.Alpha)) / rule.Alpha / rule.Limit
	case risk.MeanVariance:
		return rule.Lambda / goodSharpe
	}
	return 0
}
