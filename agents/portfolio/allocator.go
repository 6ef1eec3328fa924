package portfolio

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/sizing"
)

// Allocator evaluates a portfolio's network at one cross-section after another, for any
// number of assets. It owns the buffers, so each goroutine needs its own.
type Allocator struct {
	network  Network
	section  CrossSection
	observed []float32

	actor     actorPass
	edges     edgePass
	forecast  bool
	workspace nn.Workspace
	features  []float32
	later     risk.Distribution
	shape     risk.Distribution
}

// NewAllocator returns an allocator that owns the network's heads.
func NewAllocator(n Network) *Allocator { return &Allocator{network: n} }

// See moves to a cross-section.
func (a *Allocator) See(section CrossSection) {
	a.section, a.observed, a.forecast = section, section.Observe(a.observed[:0]), false
}

// Weights gives the actor's portfolio, which is valid until the next call. The rule
// must be the one trained for, though a [risk.Limited] one may have any limit and
// alpha. It remains to scale the weights down into that limit.
func (a *Allocator) Weights(rule risk.Rule) []float64 {
	a.actor.reset()
	a.actor.add(a.section, a.observed, risk.AversionOf(rule))
	a.actor.propose(a.network.Parts[actorPart])
	return a.actor.weights(0)
}

func (a *Allocator) mean(weights []float64) float64 {
	if !a.forecast {
		a.edges.forecast(a.network.Parts[edgePart], a.observed, a.section)
		a.forecast = true
	}
	return sizing.Weighted(weights, a.edges.means)
}

// Edges gives what the critic reads from each asset's features, in its unit. It is valid until the next See.
func (a *Allocator) Edges() []float32 {
	a.mean(nil)
	return a.edges.edges
}

// Outcome writes to dst the distribution of a portfolio's next return, in units
// of the volatility that it returns. The network must have an Outcome head.
func (a *Allocator) Outcome(dst *risk.Distribution, weights []float64) (volatility float64) {
	a.features, volatility = a.section.Describe(a.features[:0], weights)
	a.network.Outcome.Decode(dst, a.network.Parts[outcomePart].Forward(&a.workspace, a.features))
	if volatility > 0 {
		floats.AddConst(a.mean(weights)/volatility, dst.Values)
	}
	return volatility
}

// Return writes to dst the distribution of the discounted return Z that follows a portfolio.
func (a *Allocator) Return(dst *risk.Distribution, weights []float64) {
	spread := 0.0
	if a.network.Outcome != nil {
		spread = a.Outcome(&a.shape, weights) * a.shape.StdDev()
	}
	_, unit := a.section.Anchor()
	a.features = a.section.DescribeAnchor(a.features[:0])
	a.network.Returns.Decode(&a.later, a.network.Parts[returnPart].Forward(&a.workspace, a.features))
	prepend(dst, a.later, a.network.Gamma*unit, a.mean(weights), spread)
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

// edgePass gives each asset's mean return: what its cross-section expects, and the edge
// that one network, shared by all the assets, reads from its features.
type edgePass struct {
	workspace nn.Workspace
	// edges, means and units run through the assets of one cross-section after another.
	edges        []float32
	means, units []float64
}

func (f *edgePass) forecast(network *nn.MLP, observed []float32, sections ...CrossSection) {
	f.edges = network.Forward(&f.workspace, observed)
	f.means, f.units = flat.Resized(f.means, len(f.edges)), flat.Resized(f.units, len(f.edges))
	assets := len(f.edges) / len(sections)
	for row, section := range sections {
		section.Expect(flat.Row(f.means, row, assets), flat.Row(f.units, row, assets))
	}
	for i, edge := range f.edges {
		f.means[i] += f.units[i] * float64(edge)
	}
}
