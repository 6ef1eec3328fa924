package scenario

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// Scenarios are equally likely outcomes of a portfolio.
type Scenarios struct {
	Paths int
	// Parts are those of the first horizon.
	Parts   Parts
	returns map[int]risk.Distribution
}

// Returns is the distribution of the portfolio's return over one of the horizons, or over one bar.
func (s *Scenarios) Returns(bars int) risk.Distribution { return s.returns[bars] }

// Estimate is a tail, and the standard errors that come of having only so many scenarios.
type Estimate struct {
	forecast.Tail
	Error        forecast.Tail
	ChanceOfLoss float64
}

// Estimate measures the worst alpha of outcomes over one of the horizons.
func (s *Scenarios) Estimate(bars int, alpha float64) Estimate {
	returns := s.returns[bars]
	e, n := Estimate{Tail: forecast.TailOf(returns, alpha)}, float64(len(returns.Values))
	var losses, beyond, squares float64
	for _, r := range returns.Values {
		if r < 0 {
			losses++
		}
		excess := max(-r-e.VaR, 0)
		beyond, squares = beyond+excess/n, squares+excess*excess/n
	}
	doubt := math.Sqrt(alpha * (1 - alpha) / n)
	e.Error.VaR = (returns.SmoothQuantile(alpha+doubt) - returns.SmoothQuantile(alpha-doubt)) / 2
	e.Error.CVaR = math.Sqrt((squares-beyond*beyond)/n) / alpha
	e.ChanceOfLoss = losses / n
	return e
}

// Parts holds what each asset adds to the portfolio's return, by asset and scenario.
type Parts [][]float64

func (p Parts) total() []float64 {
	total := make([]float64, len(p[0]))
	for _, part := range p {
		floats.Add(total, part)
	}
	return total
}

// Contributions gives each asset's mean loss in the portfolio's worst alpha of scenarios.
// They sum to its CVaR (Tasche, 1999), and a hedge's is negative.
func (p Parts) Contributions(alpha float64) []float64 {
	total := p.total()
	order := make([]int, len(total))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(total[a], total[b]) })
	contributions, tail := make([]float64, len(p)), alpha*float64(len(total))
	for asset, part := range p {
		for rank, scenario := range order[:int(math.Ceil(tail))] {
			contributions[asset] -= part[scenario] * min(tail-float64(rank), 1) / tail
		}
	}
	return contributions
}

// Trimmed gives, for each asset, the portfolio's CVaR with a share of that one position closed.
func (p Parts) Trimmed(share, alpha float64) []float64 {
	total, cvars := p.total(), make([]float64, len(p))
	inParallel(len(p), func(asset int) {
		cvars[asset] = risk.Empirical(floats.AddScaledTo(make([]float64, len(total)), total, -share, p[asset])).CVaR(alpha)
	})
	return cvars
}

// Scaled gives the CVaR with each position multiplied by its factor.
func (p Parts) Scaled(factors []float64, alpha float64) float64 {
	total := make([]float64, len(p[0]))
	for asset, part := range p {
		floats.AddScaled(total, factors[asset], part)
	}
	return risk.Empirical(total).CVaR(alpha)
}

// Within is the largest share of the positions, up to all, at which the CVaR is within a limit.
// Frozen assets stay whole. If no share will do, it is the one with the least CVaR.
func (p Parts) Within(limit, alpha float64, frozen []bool) (share, cvar float64) {
	fixed, free := make([]float64, len(p[0])), make([]float64, len(p[0]))
	for asset, part := range p {
		if frozen[asset] {
			floats.Add(fixed, part)
		} else {
			floats.Add(free, part)
		}
	}
	at := func(share float64) float64 {
		return risk.Empirical(floats.AddScaledTo(make([]float64, len(free)), fixed, share, free)).CVaR(alpha)
	}
	// CVaR is convex in the share, so the answer lies above any share that fits or where it still falls.
	const precision = 1e-6
	if cvar := at(1); cvar <= limit {
		return 1, cvar
	}
	for step := 0.5; step > precision; step /= 2 {
		if cvar := at(share + step); cvar <= limit || at(share+step-precision) > cvar {
			share += step
		}
	}
	return share, at(share)
}
