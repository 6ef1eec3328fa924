package study

import (
	"math"

	"github.com/drl-trade/drl-trade/risk"
)

// horizon carries the static-cvar rule's loss threshold from bar to bar.
//
// Prices have no episodes, so a new threshold is set every 1/(1−γ) bars, counted
// from the last training bar. It is moved by the gains of a shadow account that
// follows the rule, not by the user's own, so that a signal can replay it.
type horizon struct {
	rule    risk.StaticCVaR
	gamma   float64
	returns []float64
	// position and cost are those of the shadow account's last decision.
	position, cost float64
}

// advance gives the rule for a row. offer lays out that row's choices from a position.
func (h *horizon) advance(row int, offer func(held float64) *menu) risk.StaticCVaR {
	menu := offer(h.position)
	if bars := int(min(math.Round(1/(1-h.gamma)), math.MaxInt32)); row%bars == 0 {
		h.rule = h.rule.Open(func(float64) []risk.Choice { return menu.choices })
	} else {
		h.rule = h.rule.After(h.position*h.returns[row]-h.cost, h.gamma)
	}
	chosen := h.rule.Choose(menu.choices)
	h.position, h.cost = menu.positions[chosen], menu.choices[chosen].Cost
	return h.rule
}
