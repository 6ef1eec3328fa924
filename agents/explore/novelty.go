package explore

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/drl-trade/drl-trade/market/env"
)

const (
	// recentStates is how many of the latest states count as visited.
	recentStates = 50
	// candidateControls is how many random controls are weighed where they are continuous.
	candidateControls = 8
	// ridge, in squared standard scores, lets a feature stand still.
	ridge = 1e-6
)

// novelty spends its exploring steps on the action whose predicted next state
// is least likely among the recent ones (Gou and Liu, 2019; with a KDE, Biggio, 2019).
type novelty struct {
	*dynamics
	fit densityFitter
}

func (n *novelty) Act(s Situation, rng *rand.Rand) env.Action {
	if rng.Float64() >= s.Epsilon {
		return s.Greedy
	}
	best, lowest := n.spec.Sample(rng), math.Inf(1)
	visited := n.visited()
	if visited == nil {
		return best
	}
	next, point := make([]float32, n.spec.Features), make([]float64, n.spec.Features)
	for _, action := range n.candidates(rng) {
		n.apply(next, s.Observation, n.forecast(s.Observation, action))
		n.locate(point, next)
		if likelihood := visited.logAt(point); likelihood < lowest {
			best, lowest = action, likelihood
		}
	}
	return best
}

// visited is the density of the recent states, or nil while there is none.
func (n *novelty) visited() *density {
	if n.memory.len() < recentStates {
		return nil
	}
	points := mat.NewDense(recentStates, n.spec.Features, nil)
	for age := range recentStates {
		n.locate(points.RawRowView(age), n.memory.back(age)[:n.spec.Features])
	}
	return n.fit(points, ridge)
}

// locate writes an observation's standard scores.
func (n *novelty) locate(point []float64, observation []float32) {
	n.inputs = n.states.standardise(n.inputs[:0], observation)
	for i, score := range n.inputs {
		point[i] = float64(score)
	}
}

func (n *novelty) candidates(rng *rand.Rand) (actions []env.Action) {
	for index := range n.spec.Actions {
		actions = append(actions, env.Action{Index: index})
	}
	for n.spec.Continuous() && len(actions) < candidateControls {
		actions = append(actions, n.spec.Sample(rng))
	}
	return actions
}
