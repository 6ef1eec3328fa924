package market

import "math"

// softTrade, as a share of a position, is the trade below which the slope of its
// cost fades to 0, so that rounding does not pass for trading.
const softTrade = 0.002

// Drift writes to dst the fractions of equity that weights have become after a
// bar with these returns. After ruin nothing is held.
func (c Carry) Drift(dst, weights, returns []float64) {
	growth := 1 + c.Interest - c.Charge(nil, weights)
	for asset, weight := range weights {
		growth += weight * (returns[asset] - c.Interest)
	}
	for asset, weight := range weights {
		if dst[asset] = 0; growth > 0 {
			dst[asset] = weight * (1 + returns[asset]) / growth
		}
	}
}

// Charge is what weights pay over a bar for their shorts and their debt. Unless
// gradient is nil, the derivative by each weight is added to it.
func (c Carry) Charge(gradient, weights []float64) float64 {
	if c.Borrowing == 0 {
		return 0
	}
	short, debt := 0.0, -1.0
	for _, weight := range weights {
		short, debt = short+max(0, -weight), debt+weight
	}
	for asset := range gradient {
		if weights[asset] < 0 {
			gradient[asset] -= c.Borrowing
		}
		if debt > 0 && !IsDust(debt, 1) {
			gradient[asset] += c.Borrowing
		}
	}
	return (short + max(0, debt)) * c.Borrowing
}

// TradeCost is the cost of going between two portfolios, either way, as a fraction
// of equity. Unless gradient is nil, the derivative by the first is added to it.
func (t Terms) TradeCost(gradient, weights, other []float64) float64 {
	cost, rate, fee := 0.0, t.TradeRate(), t.OrderFee/t.Capital
	for asset, weight := range weights {
		gap := weight - other[asset]
		if gap == 0 {
			continue
		}
		cost += math.Abs(gap)*rate + fee // This is MoveCost, which would copy the terms for every asset.
		if gradient != nil {
			gradient[asset] += rate * gap / max(math.Abs(gap), softTrade*math.Abs(weight))
		}
	}
	return cost
}
