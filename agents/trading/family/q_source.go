package family

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

// qSource is the source of one network's batches. Our orders move no prices, so
// each bar gives the reward of every position, and the cost of every next move is known.
type qSource struct {
	*qDataset
	real, simulated []transition
	// moves holds the cost of going from each anchor to each other.
	moves []float32

	// Only a target that follows the rule uses these: the last batch's next σ, and scratch.
	nextSigmas []float64
	choices    []risk.Choice
}

// A transition is an example as a batch takes it, worked out once.
type transition struct {
	state, next                  []float32
	outcome, discount, nextSigma float32
	rewards                      [anchors]float32
}

func newQSource(d *qDataset, examples []example) *qSource {
	s := &qSource{
		qDataset: d, real: d.transitions(examples), simulated: d.transitions(d.simulated),
		nextSigmas: make([]float64, d.Learner.Batch), choices: make([]risk.Choice, anchors),
	}
	for _, from := range d.anchors {
		for _, to := range d.anchors {
			s.moves = append(s.moves, float32(d.Terms.MoveCost(from, to)))
		}
	}
	return s
}

func (d *qDataset) transitions(examples []example) []transition {
	transitions := make([]transition, len(examples))
	for i, e := range examples {
		transitions[i] = transition{
			state: e.state, next: e.next,
			outcome: float32(e.outcome), discount: float32(e.discount(d.Learner.Gamma)), nextSigma: float32(e.nextSigma),
		}
		for a, position := range d.anchors {
			transitions[i].rewards[a] = float32(e.reward(d.carry, position))
		}
	}
	return transitions
}

// Sample implements [agents.Source].
func (s *qSource) Sample(b *agents.Batch, rng *rand.Rand) {
	for row := range b.Rows {
		pool := s.real
		if len(s.simulated) > 0 && rng.IntN(1+s.Learner.Planning) > 0 {
			pool = s.simulated
		}
		c := &pool[rng.IntN(len(pool))]
		copy(b.Observations[row*len(c.state):], c.state)
		copy(b.Next[row*len(c.next):], c.next)
		copy(b.Rewards[row*anchors:], c.rewards[:])
		b.Outcomes[row], b.Discounts[row], s.nextSigmas[row] = c.outcome, c.discount, float64(c.nextSigma)
		f32.Affine(b.Costs[row*len(s.moves):][:len(s.moves)], s.moves, 1/c.nextSigma, 0)
	}
}

// ChooseNext implements [agents.NextChooser]: the rule sees returns, not units of σ.
func (s *qSource) ChooseNext(row int, choices []risk.Choice, outcome risk.Distribution) int {
	sigma := s.nextSigmas[row]
	for a, choice := range choices {
		choice.Return.Affine(&s.choices[a].Return, sigma, 0)
		outcome.Affine(&s.choices[a].NextBar, sigma*s.anchors[a], 0)
		s.choices[a].Cost = choice.Cost * sigma
	}
	return s.Rule.Choose(s.choices)
}
