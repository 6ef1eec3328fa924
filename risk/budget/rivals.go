package budget

import "math"

// bandWidths are the shares of its top by which a rival's exposure may sag.
var bandWidths = []float64{0.05, 0.15, 0.3, 0.45, 0.6}

// CPPI holds a multiple of the cushion above its floor (Black and Perold,
// 1992), with the multiplier in inverse proportion to the forecast volatility.
func CPPI(t Terms, _ float64) Candidates {
	return Candidates{
		// 1.6 is a multiplier of 10 at a volatility of 16%.
		Shapes: [][]float64{{0.25, 0.35, 0.5, 0.65, 0.8, 1, 1.2, 1.4, 1.6, 1.9, 2.3, 2.8, 3.5, 5, 7}, bandWidths},
		Policy: func(size float64, shape []float64) Policy {
			return &cppi{t.Floor(size), shape[0], shape[1], t.Cap}
		},
	}
}

type cppi struct {
	floor                  Floor
	multiplier, width, cap float64
}

func (p *cppi) Exposure(s State) float64 {
	return atVolatility(p.multiplier*p.floor.Cushion(&s), p.width, p.cap, &s)
}

// StopLoss aims at one volatility until the loss reaches its floor, and then
// holds cash.
func StopLoss(t Terms, _ float64) Candidates {
	return Candidates{
		// The period's volatility, in budgets.
		Shapes: [][]float64{{0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1, 1.3, 1.7, 2.2, 3, 4, 6}, bandWidths},
		Policy: func(size float64, shape []float64) Policy {
			return &stopLoss{t.Floor(size), volTarget{shape[0] * t.Limit / math.Sqrt(t.Per.Years()), shape[1], t.Cap}}
		},
	}
}

type stopLoss struct {
	floor  Floor
	target volTarget
}

func (p *stopLoss) Exposure(s State) float64 {
	if p.floor.Cushion(&s) == 0 {
		return 0
	}
	return atVolatility(p.target.volatility, p.target.width, p.target.cap, &s)
}

// VolTarget aims at the one volatility that fits the budget, whatever has been
// lost. It alone stays invested when the budget is spent.
func VolTarget(t Terms, _ float64) Candidates {
	return Candidates{
		Shapes:    [][]float64{bandWidths},
		Floorless: true,
		Policy: func(size float64, shape []float64) Policy {
			return &volTarget{size / math.Sqrt(t.Per.Years()), shape[0], t.Cap}
		},
	}
}

type volTarget struct{ volatility, width, cap float64 }

func (p *volTarget) Exposure(s State) float64 { return atVolatility(p.volatility, p.width, p.cap, &s) }

// atVolatility keeps the account's forecast volatility at top, or within the
// share width below it.
func atVolatility(top, width, most float64, s *State) float64 {
	high := top / s.Volatility
	return Band{(1 - width) * high, high}.Nearest(s.Held, most)
}
