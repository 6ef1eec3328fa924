package tabular

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/classic"
)

// rateDecay lies between 0.5 and 1, as convergence needs, and forgets early targets faster than 1 would.
const rateDecay = 0.7

// Learning sets how a table is learned from ε-greedy play.
type Learning struct {
	Steps          int
	Gamma, Epsilon float64
}

// QLearning estimates the optimal values.
func (l Learning) QLearning(mdp classic.MDP, rng *rand.Rand) Q {
	return l.learn(mdp, rng, func(q Q, state, _ int) float64 { return q[state][q.Best(state)] })
}

// SARSA estimates the values of the ε-greedy policy itself, slips included.
func (l Learning) SARSA(mdp classic.MDP, rng *rand.Rand) Q {
	return l.learn(mdp, rng, func(q Q, state, action int) float64 { return q[state][action] })
}

// learn moves each value toward its reward plus the future, which is given the next state and action.
func (l Learning) learn(mdp classic.MDP, rng *rand.Rand, future func(q Q, state, action int) float64) Q {
	q, visits := newQ(mdp), newQ(mdp)
	act := func(state int) int {
		if rng.Float64() < l.Epsilon {
			return rng.IntN(len(q[state]))
		}
		return q.Best(state)
	}
	state, action := 0, act(0)
	for range l.Steps {
		outcome := mdp.Draw(state, action, rng)
		next, discount := outcome.Next, l.Gamma
		if next == classic.End {
			next, discount = 0, 0
		}
		nextAction := act(next)
		target := outcome.Reward + discount*future(q, next, nextAction)
		visits[state][action]++
		q[state][action] += (target - q[state][action]) * math.Pow(visits[state][action], -rateDecay)
		state, action = next, nextAction
	}
	return q
}
