// Package tabular solves small MDPs exactly or with a table of values. Its
// results are the known answers against which networks are checked. Of ours it
// imports only market/classic and risk.
package tabular

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/market/classic"
)

const (
	tolerance = 1e-12
	maxSweeps = 1_000_000
)

// ErrUnsettled means that values kept changing, as they do where rewards recur without a discount.
var ErrUnsettled = errors.New("the values do not settle: use a discount further below 1")

// Q holds the mean return of each action in each state, as q[state][action].
type Q [][]float64

func newQ(mdp classic.MDP) Q {
	q := make(Q, len(mdp))
	for state := range q {
		q[state] = make([]float64, len(mdp[state]))
	}
	return q
}

// Best is the first action with the highest value in a state.
func (q Q) Best(state int) int { return floats.MaxIdx(q[state]) }

// ValueIteration gives the optimal values.
func ValueIteration(mdp classic.MDP, gamma float64) (Q, error) { return iterate(mdp, gamma, Q.Best) }

// Evaluate gives the values of taking actions[state] after the first step.
func Evaluate(mdp classic.MDP, gamma float64, actions []int) (Q, error) {
	return iterate(mdp, gamma, func(_ Q, state int) int { return actions[state] })
}

// PolicyIteration gives the optimal values, by evaluating and improving a policy in turn.
func PolicyIteration(mdp classic.MDP, gamma float64) (Q, error) {
	actions := make([]int, len(mdp))
	for {
		q, err := Evaluate(mdp, gamma, actions)
		if err != nil {
			return nil, err
		}
		improved := false
		for state, action := range actions {
			// Gains within the evaluation's own error could go round in circles.
			if best := q.Best(state); differ(q[state][best], q[state][action], 1000*tolerance) {
				actions[state], improved = best, true
			}
		}
		if !improved {
			return q, nil
		}
	}
}

// iterate repeats the Bellman backup, with next choosing the following action, until nothing changes.
func iterate(mdp classic.MDP, gamma float64, next func(Q, int) int) (Q, error) {
	q := newQ(mdp)
	for range maxSweeps {
		changed := false
		for state, actions := range mdp {
			for action, outcomes := range actions {
				value := 0.0
				for _, o := range outcomes {
					value += o.Probability * o.Reward
					if o.Next != classic.End {
						value += o.Probability * gamma * q[o.Next][next(q, o.Next)]
					}
				}
				changed = changed || differ(value, q[state][action], tolerance)
				q[state][action] = value
			}
		}
		if !changed {
			return q, nil
		}
	}
	return nil, ErrUnsettled
}

func differ(a, b, tolerance float64) bool { return !(math.Abs(a-b) <= tolerance*max(1, math.Abs(b))) }
