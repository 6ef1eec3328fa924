package scenario

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// Hindcast is the forecast for one bar that these weights would have had at an earlier close.
type Hindcast struct {
	Bar int
	forecast.Tail
	// Realised is the return of the bar after, and NaN at the last.
	Realised float64
}

// Hindcasts forecasts at some bars, none before [Model.From], from the rows up to each.
// An asset that was not listed then is left out of both the forecast and the outcome.
func (m *Model) Hindcasts(bars []int, alpha float64) []Hindcast {
	hindcasts := make([]Hindcast, len(bars))
	inParallel(len(bars), func(i int) {
		returns := m.replay(bars[i])
		level := levelOf(returns)
		floats.Div(returns, level.then)
		floats.AddConst(-floats.Sum(returns)/float64(len(returns)), returns)
		hindcasts[i] = Hindcast{bars[i], forecast.TailOf(risk.Empirical(returns), alpha).Times(level.now), m.realised(bars[i] + 1)}
	})
	return hindcasts
}

func (m *Model) realised(bar int) (sum float64) {
	if bar > m.last {
		return math.NaN()
	}
	for i := range m.holdings {
		if h := &m.holdings[i]; !math.IsNaN(h.returns[bar]) {
			sum += h.weight * h.returns[bar]
		}
	}
	return sum
}
