package sizing

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// NoTradeBand leaves a book alone within a band, and trades it back to the band's edge
// and not to its middle. Under proportional costs that is best (Davis and Norman, 1990).
type NoTradeBand struct {
	// Size is how far the risk may fall below the limit, as a share of it, before more is bought.
	Size float64
	// Mix is how far the weights may stray from the proportions wanted, as a share of the exposure.
	Mix float64
	// Least is the smallest trade worth its order fees, as a fraction of equity.
	Least float64
}

const (
	// inset is how far inside its edge a band is entered, as a share of its width. Stopping
	// on the very edge would mean a tiny order on every other bar.
	inset = 0.1
	// rounding keeps a book that is scaled into a limit from passing it in the last digits.
	rounding = 1e-4
)

// BuyUpTo is the largest share of a full book that is bought, given that book's CVaR.
func (p NoTradeBand) BuyUpTo(limit, cvar float64) float64 {
	return Share(limit*(1-p.Size*(1-inset)), cvar)
}

// Buys reports whether an exposure has fallen far enough below the edge for an order.
// Half the way always is, or fees would keep a small account in cash for ever.
func (p NoTradeBand) Buys(exposure, edge float64) bool {
	return edge-exposure > max(min(p.Least, edge/2), inset*p.Size*exposure)
}

// Toward gives the weights to hold, which are within the limit. full is the book that would be held without one,
// and project moves weights to the nearest that may be held.
func (p NoTradeBand) Toward(held, full []float64, limit Limit, project func([]float64)) []float64 {
	target := slices.Clone(held)
	project(target)
	gross, size := floats.Norm(full, 1), floats.Norm(target, 1)
	if gross == 0 {
		return slices.Clone(full)
	}
	at := func(exposure float64) []float64 {
		return floats.ScaleTo(make([]float64, len(full)), exposure/gross, full)
	}
	if edge := gross * p.BuyUpTo(limit.Most, limit.CVaR(full)); p.Buys(size, edge) {
		floats.Add(target, at(edge-size))
		size = edge
	}
	wanted := at(min(size, gross))
	if stray, band := floats.Distance(target, wanted, 1), p.Mix*min(size, gross); stray > max(band, p.Least) {
		kept := max(0, band-max(inset*band, p.Least)) / stray
		floats.AddScaledTo(target, wanted, kept, floats.SubTo(target, target, wanted))
	}
	project(target)
	if cvar := limit.CVaR(target); cvar > limit.Most {
		inside := max(rounding, inset*p.Size, min(p.Least/size, p.Size))
		return ScaleToLimit(limit.Most*(1-inside), cvar, target)
	}
	return target
}
