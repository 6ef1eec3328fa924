package study

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/risk"
)

// history is the source of one network's batches. Our orders move no prices, so
// each bar gives the reward of every position, and the cost of every next move is known.
type history struct {
	*singleLesson
	real []example
	// moves holds the cost of going from each anchor to each other.
	moves []float64

	// Only a target that follows the rule uses these: the last batch's next σ, and scratch.
	nextSigmas []float64
	choices    []risk.Choice
}

func newHistory(l *singleLesson, examples []example) *history {
	h := &history{singleLesson: l, real: examples, nextSigmas: make([]float64, l.Learner.Batch), choices: make([]risk.Choice, anchors)}
	for _, from := range l.anchors {
		for _, to := range l.anchors {
			h.moves = append(h.moves, l.Terms.MoveCost(from, to))
		}
	}
	return h
}

// Sample implements [agents.Source].
func (h *history) Sample(b *agents.Batch, rng *rand.Rand) {
	for row := range b.Rows {
		pool := h.real
		if len(h.imagined) > 0 && rng.IntN(1+h.Learner.Planning) > 0 {
			pool = h.imagined
		}
		e := &pool[rng.IntN(len(pool))]
		copy(b.Observations[row*len(e.state):], e.state)
		copy(b.Next[row*len(e.next):], e.next)
		b.Outcomes[row], b.Discounts[row], h.nextSigmas[row] = float32(e.outcome), float32(e.discount(h.Learner.Gamma)), e.nextSigma
		for a, position := range h.anchors {
			b.Rewards[row*anchors+a] = float32(e.reward(h.carry, position))
		}
		costs, perSigma := b.Costs[row*len(h.moves):], 1/e.nextSigma
		for move, cost := range h.moves {
			costs[move] = float32(cost * perSigma)
		}
	}
}

// ChooseNext implements [agents.NextChooser]: the rule sees returns, not units of σ.
func (h *history) ChooseNext(row int, choices []risk.Choice, outcome risk.Distribution) int {
	sigma := h.nextSigmas[row]
	for a, choice := range choices {
		choice.Return.Affine(&h.choices[a].Return, sigma, 0)
		outcome.Affine(&h.choices[a].NextBar, sigma*h.anchors[a], 0)
		h.choices[a].Cost = choice.Cost * sigma
	}
	return h.Rule.Choose(h.choices)
}
