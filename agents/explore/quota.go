package explore

import (
	"math/rand/v2"
	"slices"

	"github.com/drl-trade/drl-trade/agents/replay"
	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

const (
	quotaWindows = 5
	// quotaSwitch is the chance, at each step, of choosing the window anew.
	quotaSwitch = 0.01
)

// quota acts on one window of the return's quantiles at a time, from the most
// pessimistic to the most optimistic, and learns which window pays in which
// state (Zhang et al., 2018). Both choices are ε-greedy.
type quota struct {
	flat.State
	windows *values
	window  uint8
	held    bool
}

func newQuota(c Config) *quota {
	q := &quota{windows: newValues(c, 1, quotaWindows, func(next []float32, window int) float32 {
		return (1-quotaSwitch)*next[window] + quotaSwitch*slices.Max(next)
	})}
	q.State = append(q.windows.state(), &q.window, &q.held)
	return q
}

func (q *quota) Observe(t replay.Transition, done bool, rng *rand.Rand) {
	q.windows.observe(t, int(q.window), rng)
	q.held = !done && rng.Float64() >= quotaSwitch
}

func (q *quota) Act(s Situation, rng *rand.Rand) env.Action {
	if !q.held {
		q.window = uint8(q.chooseWindow(s, rng))
	}
	if rng.Float64() < s.Epsilon {
		return env.Action{Index: rng.IntN(len(s.Choices()))}
	}
	from, to := float64(q.window)/quotaWindows, float64(q.window+1)/quotaWindows
	return env.Action{Index: risk.Best(s.Choices(), func(c risk.Choice) float64 {
		return meanBetween(c.Return, from, to) - c.Cost
	})}
}

func (q *quota) chooseWindow(s Situation, rng *rand.Rand) int {
	if rng.Float64() < s.Epsilon {
		return rng.IntN(quotaWindows)
	}
	value := q.windows.estimate(s.Observation)
	return max(0, slices.Index(value, slices.Max(value)))
}

// meanBetween is the mean of the quantiles between two levels.
func meanBetween(d risk.Distribution, from, to float64) float64 {
	if from == 0 {
		return -d.CVaR(to)
	}
	return (from*d.CVaR(from) - to*d.CVaR(to)) / (to - from)
}
