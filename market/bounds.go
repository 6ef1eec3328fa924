package market

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// WeightBounds hold each asset's weight from both sides. The zero value sets none.
//
// Its methods take listed, which is above 0 for the assets that can be bought. Only those are owed a least weight.
type WeightBounds struct {
	// Least is a share of the gross exposure, so scaling a book down into a limit keeps it. They sum to 1 at most.
	// Most is a share of equity, and leaves room for Least at any exposure allowed.
	Least, Most []float64
}

// Pick gives the bounds of some assets, in that order.
func (b WeightBounds) Pick(assets []int) WeightBounds {
	if b.Most == nil {
		return b
	}
	return WeightBounds{Pick(b.Least, assets), Pick(b.Most, assets)}
}

func (b WeightBounds) floors(gross float64, listed []float64) []float64 {
	floors := make([]float64, len(listed))
	for asset, least := range b.Least {
		if listed[asset] > 0 {
			floors[asset] = min(least*gross, b.Most[asset])
		}
	}
	return floors
}

// Fit brings a book within the bounds, at its gross exposure if the caps allow. The weights between them keep their proportions.
func (b WeightBounds) Fit(book, listed []float64) {
	if b.Most == nil {
		return
	}
	room := 0.0
	for asset, weight := range book {
		if weight != 0 || b.Least[asset] > 0 && listed[asset] > 0 {
			room += b.Most[asset]
		}
	}
	gross, given := min(Gross(book), room), slices.Clone(book)
	floors := b.floors(gross, listed)
	scaleBy := func(scale float64) {
		for asset, weight := range given {
			if floor := floors[asset]; floor > 0 {
				weight = max(weight, floor*negligible)
			}
			book[asset] = math.Copysign(min(max(scale*math.Abs(weight), floors[asset]), b.Most[asset]), weight)
		}
	}
	const halvings = 60
	low, high := negligible, 1/(negligible*negligible)
	for range halvings {
		middle := math.Sqrt(low * high)
		if scaleBy(middle); Gross(book) > gross {
			high = middle
		} else {
			low = middle
		}
	}
	scaleBy(low)
}

// negligible is the share of its least weight that an unwanted asset starts from, so that it gets more only once the others are full.
const negligible = 1e-12

// Keep brings back weights that have drifted out of the bounds, with few orders: it trims
// those over, and fills those under from the ones that have most to spare.
func (b WeightBounds) Keep(weights, listed []float64) []float64 {
	if b.Most == nil {
		return weights
	}
	kept := slices.Clone(weights)
	for asset, weight := range kept {
		if kept[asset] = max(-b.Most[asset], min(weight, b.Most[asset])); b.Least[asset] > 0 {
			kept[asset] = max(0, kept[asset])
		}
	}
	owed, spare := 0.0, make([]float64, len(kept))
	for asset, floor := range b.floors(Gross(kept), listed) {
		if spare[asset] = math.Abs(kept[asset]) - floor; spare[asset] < 0 && !IsDust(spare[asset], 1) {
			kept[asset], owed = floor, owed-spare[asset]
		}
	}
	for owed > 0 && floats.Max(spare) > 0 {
		asset := floats.MaxIdx(spare)
		taken := min(owed, spare[asset])
		kept[asset], owed, spare[asset] = kept[asset]-math.Copysign(taken, kept[asset]), owed-taken, 0
	}
	return kept
}

// MostGross is the gross exposure at which a mix, whose own is 1, meets its first cap.
func (b WeightBounds) MostGross(mix []float64) float64 {
	gross := math.Inf(1)
	for asset, most := range b.Most {
		gross = min(gross, most/math.Abs(mix[asset]))
	}
	return gross
}

// CapsOnly drops the least weights.
func (b WeightBounds) CapsOnly() WeightBounds {
	return WeightBounds{make([]float64, len(b.Most)), b.Most}
}
