package study

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

// history is the source of one network's batches. Our orders move no prices, so
// each bar gives the reward of every position, and the cost of every next move is known.
type history struct {
	*singleLesson
	real, simulated []card
	// moves holds the cost of going from each anchor to each other.
	moves []float32

	// Only a target that follows the rule uses these: the last batch's next σ, and scratch.
	nextSigmas []float64
	choices    []risk.Choice
}

// A card is an example as a batch takes it, worked out once.
type card struct {
	state, next                  []float32
	outcome, discount, nextSigma float32
	rewards                      [anchors]float32
}

func newHistory(l *singleLesson, examples []example) *history {
	h := &history{
		singleLesson: l, real: l.cards(examples), simulated: l.cards(l.imagined),
		nextSigmas: make([]float64, l.Learner.Batch), choices: make([]risk.Choice, anchors),
	}
	for _, from := range l.anchors {
		for _, to := range l.anchors {
			h.moves = append(h.moves, float32(l.Terms.MoveCost(from, to)))
		}
	}
	return h
}

func (l *singleLesson) cards(examples []example) []card {
	cards := make([]card, len(examples))
	for i, e := range examples {
		cards[i] = card{
			state: e.state, next: e.next,
			outcome: float32(e.outcome), discount: float32(e.discount(l.Learner.Gamma)), nextSigma: float32(e.nextSigma),
		}
		for a, position := range l.anchors {
			cards[i].rewards[a] = float32(e.reward(l.carry, position))
		}
	}
	return cards
}

// Sample implements [agents.Source].
func (h *history) Sample(b *agents.Batch, rng *rand.Rand) {
	for row := range b.Rows {
		pool := h.real
		if len(h.simulated) > 0 && rng.IntN(1+h.Learner.Planning) > 0 {
			pool = h.simulated
		}
		c := &pool[rng.IntN(len(pool))]
		copy(b.Observations[row*len(c.state):], c.state)
		copy(b.Next[row*len(c.next):], c.next)
		copy(b.Rewards[row*anchors:], c.rewards[:])
		b.Outcomes[row], b.Discounts[row], h.nextSigmas[row] = c.outcome, c.discount, float64(c.nextSigma)
		f32.Affine(b.Costs[row*len(h.moves):][:len(h.moves)], h.moves, 1/c.nextSigma, 0)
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
