package rivals

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk/budget"
	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/sizing"
)

const (
	// leastChange is the smallest change of exposure worth an order, as a share of it.
	leastChange = 0.02
	// mixBand is how far the proportions held may stray from a book's, summed over the assets.
	mixBand = 0.2
	// inset is the share of a band or a limit at which a trade stops, or every other bar would need another.
	inset = 0.9
)

// Keeper turns a budget policy's exposure into weights. The agent and its rivals differ
// only in the policy, the book and the forecast that they bring to it.
type Keeper struct {
	Policy budget.Policy
	Terms  market.Terms
	Bounds market.WeightBounds
	// CVaRLimit binds too, over the worst Alpha of bars, unless it is 0.
	Alpha, CVaRLimit float64
	BarsPerYear      float64
	// Usual gives the long-run yearly volatility of some weights.
	Usual func(weights []float64) float64
	// Targets are the user's own, which take the place of any book. They may be nil.
	Targets *Targets
}

// Forecaster gives the next bar of any weights.
type Forecaster func(weights []float64) forecast.Forecast

// Decide gives the targets: a book's proportions, at the exposure that the budget allows.
func (k Keeper) Decide(past *data.Prices, status budget.Status, held, book []float64, next Forecaster) []float64 {
	full, band := k.fullSize(past, book)
	if k.Targets != nil {
		k.Bounds = k.Bounds.CapsOnly()
	}
	limit := sizing.Limit{Alpha: k.Alpha}
	if holdsFrozen(past, held) {
		// What cannot be sold counts against the most risk that the budget allows.
		limit.CVaR = func(weights []float64) float64 { return next(weights).CVaR }
		limit.Most = limit.CVaR(k.size(status, full, full, band, next))
	}
	return k.Terms.DecideAroundHalts(past, held, limit, func(held []float64) []float64 { return k.size(status, held, full, band, next) })
}

func holdsFrozen(past *data.Prices, held []float64) bool {
	for asset, weight := range held {
		if weight != 0 && !market.TakesOrders(past, asset) {
			return true
		}
	}
	return false
}

// fullSize is the most that may be held of a book, and the band on its proportions.
func (k Keeper) fullSize(past *data.Prices, book []float64) (full []float64, band float64) {
	if k.Targets != nil {
		standing := k.Targets.Standing(past.Len() - 1)
		return sizing.ScaleToLimit(k.Terms.Leverage, market.Gross(standing), standing), sizing.Band
	}
	full = atGross(k.Terms.Leverage, book)
	k.Bounds.Fit(full, equalScores(past))
	return full, mixBand
}

// size knows nothing of halts.
func (k Keeper) size(status budget.Status, held, full []float64, band float64, next Forecaster) []float64 {
	if market.Gross(full) == 0 {
		return make([]float64, len(held))
	}
	_, ceiling := k.Terms.Bounds()
	allowed := slices.Clone(held)
	sizing.Project(allowed, ceiling, k.Terms.Leverage)
	allowed = k.Bounds.Keep(allowed, full)
	mix := nearestMix(allowed, Mix(full), band)
	coming, was := next(mix), market.Gross(allowed)

	exposure := k.Policy.Exposure(k.State(status, mix, coming, was))
	most := min(market.Gross(full), ceiling/floats.Norm(mix, math.Inf(1)), k.Bounds.MostGross(mix))
	if k.CVaRLimit > 0 {
		// A purchase stops further from the limit than a sale does.
		room := sizing.Multiple(k.CVaRLimit, coming.CVaR, k.Terms.Leverage/(inset*inset))
		if was > room {
			most = min(most, inset*room)
		} else {
			most = min(most, max(was, inset*inset*room))
		}
	}
	target := floats.ScaleTo(mix, min(k.worthAnOrder(was, min(exposure, most), mix), most), mix)
	for asset, weight := range held {
		if target[asset] != 0 && market.IsDust(target[asset]-weight, 1) {
			target[asset] = weight
		}
	}
	return target
}

// worthAnOrder passes over a change too small for its fees. A sale that the budget needs is made larger instead.
func (k Keeper) worthAnOrder(was, wanted float64, mix []float64) float64 {
	orders := floats.Count(func(weight float64) bool { return weight != 0 }, mix)
	least := k.Terms.LeastTrade(orders)
	switch change := wanted - was; {
	case math.Abs(change) < leastChange*was, change > 0 && change < least:
		return was
	case change < 0:
		return min(wanted, was-min(least, was/2))
	}
	return wanted
}

// State is what the policy sees of a mix, whose gross exposure is 1, with that mix's forecast.
func (k Keeper) State(status budget.Status, mix []float64, coming forecast.Forecast, held float64) budget.State {
	volatility := 0.0
	if coming.Scale > 0 {
		volatility = coming.Scale * coming.Shape.StdDev() * math.Sqrt(k.BarsPerYear)
	}
	return status.State(volatility, cmp.Or(k.Usual(mix), volatility), held)
}

// nearestMix gives the proportions held, less any position that is not wanted, if they
// are within a band of those wanted. Otherwise it moves them to just inside it.
func nearestMix(held, wanted []float64, band float64) []float64 {
	mix := slices.Clone(held)
	for asset := range mix {
		if mix[asset]*wanted[asset] <= 0 {
			mix[asset] = 0
		}
	}
	if market.Gross(mix) == 0 {
		return wanted
	}
	mix = Mix(mix)
	if stray := floats.Distance(mix, wanted, 1); stray > band {
		floats.AddScaledTo(mix, wanted, inset*band/stray, floats.SubTo(mix, mix, wanted))
	}
	return mix
}

// atGross scales weights to a gross exposure. Cash stays cash.
func atGross(gross float64, weights []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(weights)), gross/cmp.Or(market.Gross(weights), 1), weights)
}

// Mix gives the proportions of some weights: the same at a gross exposure of 1.
func Mix(weights []float64) []float64 { return atGross(1, weights) }
