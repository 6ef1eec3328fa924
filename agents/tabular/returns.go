package tabular

import (
	"errors"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/risk"
)

// Limits on what is enumerated.
const (
	maxDepth = 1000
	maxCount = 1 << 20
)

// ErrTooLarge means that an MDP has a cycle, or too many episodes or policies to list.
var ErrTooLarge = errors.New("the MDP is too large to enumerate: it needs few, short episodes that always end")

// Policy chooses an action from the state and the episode's rewards so far.
type Policy func(state int, rewards []float64) int

// Always takes one action everywhere.
func Always(action int) Policy { return func(int, []float64) int { return action } }

// Returns is the exact distribution of a policy's discounted return from the start.
func Returns(mdp classic.MDP, gamma float64, policy Policy) (risk.Distribution, error) {
	var walk func(state int, rewards []float64) (risk.Distribution, error)
	visited := 0
	walk = func(state int, rewards []float64) (risk.Distribution, error) {
		if state == classic.End {
			return risk.Point(0), nil
		}
		outcomes := mdp[state][policy(state, rewards)]
		if visited += len(outcomes); visited > maxCount || len(rewards) > maxDepth {
			return risk.Distribution{}, ErrTooLarge
		}
		var all mixture
		for _, o := range outcomes {
			rest, err := walk(o.Next, append(slices.Clip(rewards), o.Reward))
			if err != nil {
				return risk.Distribution{}, err
			}
			all = all.with(o, gamma, rest)
		}
		return all.distribution(), nil
	}
	return walk(0, nil)
}

// BestTail is the highest mean of the worst alpha of returns that any policy
// reaches. It tries every way of choosing by the history.
func BestTail(mdp classic.MDP, gamma, alpha float64) (float64, error) {
	search := bruteForce{mdp: mdp, gamma: gamma}
	options := search.reachable(0, 0)
	if search.listed > maxCount {
		return 0, ErrTooLarge
	}
	best := math.Inf(-1)
	for _, returns := range options {
		best = max(best, -returns.CVaR(alpha))
	}
	return best, nil
}

type bruteForce struct {
	mdp    classic.MDP
	gamma  float64
	listed int // Past maxCount, the search has given up.
}

// reachable lists the return distribution of every policy from a state.
func (b *bruteForce) reachable(state, depth int) (options []risk.Distribution) {
	if depth > maxDepth {
		b.listed += maxCount
	}
	if state == classic.End || b.listed > maxCount {
		return []risk.Distribution{risk.Point(0)}
	}
	for _, outcomes := range b.mdp[state] {
		plans := []mixture{{}}
		for _, o := range outcomes {
			plans = b.extend(plans, o, b.reachable(o.Next, depth+1))
		}
		for _, plan := range plans {
			options = append(options, plan.distribution())
		}
	}
	return options
}

// extend pairs each plan for the earlier outcomes with each way of going on after this one.
func (b *bruteForce) extend(plans []mixture, o classic.Outcome, rests []risk.Distribution) (extended []mixture) {
	for _, plan := range plans {
		for _, rest := range rests {
			if b.listed += len(plan.values) + len(rest.Values); b.listed > maxCount {
				return nil
			}
			extended = append(extended, plan.with(o, b.gamma, rest))
		}
	}
	return extended
}

// mixture gathers the returns of an action, one outcome at a time.
type mixture struct{ values, probs []float64 }

func (m mixture) with(o classic.Outcome, gamma float64, rest risk.Distribution) mixture {
	m = mixture{slices.Clip(m.values), slices.Clip(m.probs)}
	for i, value := range rest.Values {
		m.values = append(m.values, o.Reward+gamma*value)
		m.probs = append(m.probs, o.Probability*rest.Probs[i])
	}
	return m
}

func (m mixture) distribution() risk.Distribution { return risk.Weighted(m.values, m.probs) }
