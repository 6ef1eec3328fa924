package trading

import (
	"math"

	"github.com/drl-trade/drl-trade/risk"
)

// horizon is a rule together with the loss threshold that it carries from bar to bar.
//
// Prices have no episodes, so a new threshold is set every 1/(1−γ) bars, counted
// from the last training bar. It is moved by the gains of a shadow account that
// follows the rule, not by the user's own, so that a signal can replay it.
type horizon struct {
	rule      risk.Thresholded
	objective risk.StaticCVaR
	gamma     float64
	bars      int
	// position and cost are those of the shadow account's last decision.
	position, cost float64
}

// advance moves on by a bar with some return. offer lays out that bar's choices from a position.
func (h *horizon) advance(simpleReturn float64, offer func(held float64) *actionGrid) {
	grid := offer(h.position)
	if every := int(min(math.Round(1/(1-h.gamma)), math.MaxInt32)); h.bars%every == 0 {
		h.objective = h.objective.Open(func(float64) []risk.Choice { return grid.choices })
	} else {
		h.objective = h.objective.After(h.position*simpleReturn-h.cost, h.gamma)
	}
	chosen := h.Choose(grid.choices)
	h.position, h.cost, h.bars = grid.positions[chosen], grid.choices[chosen].Cost, h.bars+1
}

func (h *horizon) Choose(choices []risk.Choice) int {
	return h.rule.ChooseGiven(h.objective.Threshold, choices)
}

func (h *horizon) Score(c risk.Choice) float64 { return h.objective.Score(c) }
