package scenario

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// MostBars is as long a history as is worth following.
	MostBars = 20_000
	// leastRows give a tail some 50 outcomes. A shorter history is filled up to them.
	leastRows = 1000
	// The rows start once listedShare of the holdings' risk is listed, so that few are made up.
	listedShare = 0.9
)

// Model is a portfolio at its last bar, with the rows of residuals that its scenarios draw on.
type Model struct {
	holdings []holding
	// first and last are the bars of the first and last rows. The first is negative if the history is short.
	first, last int
}

// ShortError names, by its index, an asset with fewer than [LeastPrices].
type ShortError struct{ Asset int }

func (e *ShortError) Error() string {
	return fmt.Sprintf("asset %d has fewer than %d prices", e.Asset, LeastPrices)
}

// Fit joins one or more tracks of one length, held with weights that are fractions of equity.
func Fit(tracks []Track, weights []float64) (*Model, error) {
	m := &Model{holdings: make([]holding, len(tracks)), last: len(tracks[0].returns) - 1}
	for i, track := range tracks {
		h := holding{Track: track, weight: weights[i], steady: track.steadyVolatility()}
		if h.listed, h.known = track.span(); h.known < leastResiduals {
			return nil, &ShortError{i}
		}
		m.holdings[i] = h
	}
	m.first = min(m.mostlyListed(), m.last+1-leastRows)
	for i := range m.holdings {
		m.holdings[i].standardise(m.first)
	}
	// What is made up is part of the model, so no seed changes it.
	elders, rng := make([]float64, m.last+1-m.first), rand.New(rand.NewPCG(1, 1))
	byAge := m.sorted(func(h *holding) int { return -h.known })
	for _, h := range byAge {
		h.fill(elders, byAge[0].revisions, rng)
		floats.AddScaled(elders, h.exposure(m.last), h.residuals)
	}
	return m, nil
}

func (m *Model) sorted(key func(*holding) int) []*holding {
	order := make([]*holding, len(m.holdings))
	for i := range order {
		order[i] = &m.holdings[i]
	}
	slices.SortStableFunc(order, func(a, b *holding) int { return cmp.Compare(key(a), key(b)) })
	return order
}

func (m *Model) mostlyListed() (bar int) {
	total, listed := 0.0, 0.0
	for i := range m.holdings {
		total += math.Abs(m.holdings[i].exposure(m.last))
	}
	for _, h := range m.sorted(func(h *holding) int { return h.listed }) {
		if bar, listed = h.listed, listed+math.Abs(h.exposure(m.last)); listed >= listedShare*total {
			break
		}
	}
	return bar
}

// From is the first bar whose returns the scenarios draw on.
func (m *Model) From() int {
	return max(m.first, m.sorted(func(h *holding) int { return h.listed })[0].listed)
}

// replay gives the portfolio's return on each row up to a bar, at the volatilities forecast then, with a mean of zero.
func (m *Model) replay(bar int) []float64 {
	returns := make([]float64, bar+1-m.first)
	for i := range m.holdings {
		if h := &m.holdings[i]; bar == m.last || !math.IsNaN(h.returns[bar+1]) {
			floats.AddScaled(returns, h.exposure(bar), h.residuals[:len(returns)])
		}
	}
	floats.AddConst(-floats.Sum(returns)/float64(len(returns)), returns)
	return returns
}

// Backcast gives the returns since [Model.From] of a portfolio that always had these weights.
// Where an asset has none, those made up for it stand in, at today's volatility.
func (m *Model) Backcast() []float64 {
	from := m.From()
	returns := make([]float64, m.last+1-from)
	for i := range m.holdings {
		h := &m.holdings[i]
		for t, r := range h.returns[from:] {
			if math.IsNaN(r) {
				returns[t] += h.exposure(m.last) * h.residuals[from+t-m.first]
			} else {
				returns[t] += h.weight * r
			}
		}
	}
	return returns
}
