package agents

import (
	"errors"
	"fmt"

	"github.com/drl-trade/drl-trade/risk"
)

// Limits on a problem's size.
const (
	maxInputs  = 1 << 16
	maxActions = 1024
)

// Shape is the layout of an observation: one item for a control task or a
// single asset, and one for each asset of a portfolio.
type Shape struct {
	Items    int `json:"items"`
	Features int `json:"features"`
}

// Size is the length of an observation.
func (s Shape) Size() int { return s.Items * s.Features }

// Problem says what a network sees and chooses among.
type Problem struct {
	Shape Shape `json:"shape"`
	// Actions counts the discrete actions. It is 0 where control is continuous.
	Actions int `json:"actions"`
	// Low and High bound each continuous control.
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
	// Market means that actions do not move the world, so that each row of a
	// batch teaches every action and carries known costs and an outcome.
	Market bool `json:"market"`
	// Traits counts what a [Scene] says of a portfolio, on a market without discrete actions.
	Traits int `json:"traits,omitempty"`
}

func (p Problem) isPortfolio() bool { return p.Market && p.Actions == 0 }

// Start holds the distributions that a network gives for every state before it
// has learned anything. Without them it starts from random outputs.
type Start struct {
	// Returns holds one distribution for each action.
	Returns []risk.Distribution
	Outcome risk.Distribution
}

func (p Problem) validate() error {
	switch shape := p.Shape; {
	case shape.Items < 1 || shape.Features < 1 || shape.Items > maxInputs/shape.Features:
		return fmt.Errorf("an observation must hold 1 to %d numbers, not %d × %d", maxInputs, shape.Items, shape.Features)
	case p.Actions < 0 || p.Actions > maxActions || len(p.Low) > maxActions:
		return fmt.Errorf("a problem may have up to %d actions or controls", maxActions)
	case p.isPortfolio() && (p.Traits < 1 || p.Traits > maxInputs):
		return fmt.Errorf("a portfolio must have 1 to %d traits, not %d", maxInputs, p.Traits)
	case len(p.Low) != len(p.High):
		return errors.New("each control needs a lower and an upper bound")
	case p.Actions == 0 && len(p.Low) == 0 && !p.Market:
		return errors.New("the problem has neither actions nor controls")
	}
	return nil
}
