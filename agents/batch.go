package agents

import (
	"math/rand/v2"
	"slices"

	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/risk"
)

// Batch is the experience for one update, in row-major matrices. The target for
// action a of a row is
//
//	Rewards[a] + Discount · (Z(Next, a′) − Costs[a, a′])
//
// where a′ is the best next action after its cost.
type Batch struct {
	Rows int
	// Observations and Next are Rows × Shape.Size().
	Observations, Next []float32
	// Actions holds the action taken in each row. It is nil on a market.
	Actions []int
	// Controls is Rows × the continuous controls given.
	Controls []float32
	// Rewards has one number a row; on a market, one for each action of a row.
	Rewards []float32
	// Discounts holds each row's whole discount, Settings.Gamma included. It is
	// 0 on termination, and may pass 1 where the next state has larger units.
	Discounts []float32
	// Weights scales each row's loss. They start at 1.
	Weights []float32
	// Costs, on a market, is Rows × Actions × Actions: the cost of moving on from
	// one action to the next, in the next state's units.
	Costs []float32
	// Outcomes, on a market, holds what each row's next bar brought, whatever the action.
	Outcomes []float32
	// Errors receives each row's loss from the learner, if Settings.Priority is above 0.
	Errors []float32
}

// costsAfter gives the cost of each action that may follow the one of the i-th reward, or nil off a market.
func (b *Batch) costsAfter(i, actions int) []float32 {
	if b.Costs == nil {
		return nil
	}
	return flat.Row(b.Costs, i, actions)
}

// Source supplies a learner's experience.
type Source interface {
	// Sample fills every row of b. If it draws from rng alone and keeps nothing
	// between calls, training is repeatable and resumes exactly.
	Sample(b *Batch, rng *rand.Rand)
}

// NextChooser is a Source that picks the next action under [TargetPolicy] itself,
// because its rule needs more than a batch holds, such as a row's units.
type NextChooser interface {
	// ChooseNext is [risk.Rule.Choose] at the next state of a row in the latest
	// batch. The choices and the outcome are in that state's units.
	ChooseNext(row int, choices []risk.Choice, outcome risk.Distribution) int
}

// newBatch returns a batch with room for the problem's rows.
func newBatch(p Problem, rows int) *Batch {
	matrix := func(columns int) []float32 { return make([]float32, rows*columns) }
	b := &Batch{
		Rows:         rows,
		Observations: matrix(p.Shape.Size()),
		Next:         matrix(p.Shape.Size()),
		Controls:     matrix(len(p.Low)),
		Discounts:    matrix(1),
		Weights:      slices.Repeat([]float32{1}, rows),
		Errors:       matrix(1),
	}
	if p.Market {
		b.Rewards, b.Costs, b.Outcomes = matrix(p.Actions), matrix(p.Actions*p.Actions), matrix(1)
	} else {
		b.Rewards, b.Actions = matrix(1), make([]int, rows)
	}
	return b
}
