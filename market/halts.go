package market

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/sizing"
)

// haltedBars of trading give a halted asset its risk.
const haltedBars = 248

// DecideAroundHalts makes a decision that knows nothing of halts into one that can be carried out.
// An asset that takes no orders stays as it is held, and the others are scaled down as
// far as it needs their cash or their share of the limit.
func (t Terms) DecideAroundHalts(past *data.Prices, held []float64, limit sizing.Limit, decide func(held []float64) []float64) []float64 {
	var frozen []int
	for asset := range held {
		if !TakesOrders(past, asset) {
			frozen = append(frozen, asset)
		}
	}
	if frozen == nil {
		return decide(held)
	}
	listed, _ := SplitHalted(past, held)
	wanted := decide(listed)
	target := t.makeRoom(past, frozen, held, wanted, limit)
	if limit.CVaR == nil || slices.Equal(target, wanted) {
		return target
	}
	return scaleFreeInto(past, frozen, target, limit)
}

// scaleFreeInto is for what making room overlooks: a hedge that cannot be had.
func scaleFreeInto(past *data.Prices, frozen []int, target []float64, limit sizing.Limit) []float64 {
	at := func(scale float64) []float64 {
		scaled := floats.ScaleTo(make([]float64, len(target)), scale, target)
		for _, asset := range frozen {
			scaled[asset] = target[asset]
		}
		return scaled
	}
	cvar := func(weights []float64) float64 {
		listed, halted := SplitHalted(past, weights)
		return limit.CVaR(listed) + HaltedTail(past, halted, limit.Alpha).CVaR
	}
	if !(cvar(target) > limit.Most) || cvar(at(0)) >= cvar(target) {
		return target
	}
	const steps = 200
	over := sort.Search(steps, func(step int) bool { return cvar(at(float64(step+1)/steps)) > limit.Most })
	return at(float64(over) / steps)
}

// makeRoom keeps the frozen assets as they are held, at the expense of the others wanted.
func (t Terms) makeRoom(past *data.Prices, frozen []int, held, wanted []float64, limit sizing.Limit) []float64 {
	// stuck is what is held of the frozen assets beyond what was wanted.
	target, kept, stuck := slices.Clone(wanted), slices.Clone(held), make([]float64, len(held))
	locked := 0.0
	for _, asset := range frozen {
		target[asset], kept[asset], locked = held[asset], wanted[asset], locked+math.Abs(held[asset])
		if held[asset]*(held[asset]-wanted[asset]) > 0 {
			stuck[asset] = held[asset] - wanted[asset]
		}
	}
	if Gross(stuck) == 0 {
		return target
	}

	cash := min(t.Leverage, max(1, Gross(wanted))) - locked
	scale, within := share(cash, Gross(target)-locked), true
	if limit.CVaR != nil {
		left := limit.Most - HaltedTail(past, stuck, limit.Alpha).CVaR
		if fits := share(left, limit.CVaR(wanted)); fits < 1 {
			scale = min(scale, fits*(1-sizing.Band/2)) // Or every other bar would force a sale.
		}
		within = !(limit.CVaR(kept) > left)
	}
	if scale == 1 {
		return target
	}
	floats.Scale(scale, target)
	for _, asset := range frozen {
		target[asset] = held[asset]
	}
	if within && floats.Distance(held, target, 1) <= sizing.Band*(Gross(target)-locked) && t.allows(kept, held) {
		return held
	}
	return target
}

// allows reports whether the weights held are within the leverage, and those kept within the cap on each.
func (t Terms) allows(kept, held []float64) bool {
	_, ceiling := t.Bounds()
	return floats.Norm(kept, math.Inf(1)) <= ceiling && IsDust(max(0, Gross(held)-t.Leverage), 1)
}

// share is how much of an amount, from none to all, fits in some room.
func share(room, amount float64) float64 {
	if room = max(0, room); amount > room && !IsDust(amount-room, 1) {
		return room / amount
	}
	return 1
}

// SplitHalted parts weights into those in listed assets and the rest.
func SplitHalted(past *data.Prices, weights []float64) (listed, halted []float64) {
	listed, halted = slices.Clone(weights), make([]float64, len(weights))
	for asset, weight := range weights {
		if weight == 0 {
			continue
		}
		if _, ok := Quote(past, asset); !ok {
			listed[asset], halted[asset] = 0, weight
		}
	}
	return listed, halted
}

// HaltedTail sums each position's historical tail over its asset's last bars of
// trading. The silence since would make it look riskless.
func HaltedTail(past *data.Prices, weights []float64, alpha float64) (tail forecast.Tail) {
	for asset, weight := range weights {
		if weight == 0 {
			continue
		}
		var returns []float64
		after := math.NaN()
		for _, price := range slices.Backward(past.Assets[asset].Close) {
			if !(price > 0) {
				continue
			}
			if !math.IsNaN(after) {
				returns = append(returns, weight*(after/price-1))
			}
			if after = price; len(returns) == haltedBars {
				break
			}
		}
		if len(returns) > 0 {
			sample := risk.Empirical(returns)
			tail.VaR, tail.CVaR = tail.VaR+max(0, sample.VaR(alpha)), tail.CVaR+max(0, sample.CVaR(alpha))
		}
	}
	return tail
}
