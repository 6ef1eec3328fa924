package agents

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/risk"
)

// picker chooses the next action of a Bellman target.
type picker interface {
	// read takes in what judge predicted for a row's next state.
	read(judge *Predictor, b *Batch, row int)
	// pick returns the best action there, given the cost of each. Nil costs are zero.
	pick(costs []float32) int
}

func newPicker(t Training) picker {
	if t.Settings.Target == TargetMean {
		return make(meanPicker, t.Problem.Actions)
	}
	chooser, _ := t.Source.(NextChooser)
	return &rulePicker{rule: t.Rule, chooser: chooser, choices: make([]risk.Choice, t.Problem.Actions)}
}

// meanPicker holds each action's mean, and so decodes nothing.
type meanPicker []float64

func (means meanPicker) read(judge *Predictor, _ *Batch, row int) {
	for action := range means {
		means[action] = judge.Mean(row, action)
	}
}

func (means meanPicker) pick(costs []float32) int {
	if costs == nil {
		return floats.MaxIdx(means)
	}
	best, highest := 0, math.Inf(-1)
	for action, cost := range costs[:len(means)] {
		if value := means[action] - float64(cost); value > highest {
			best, highest = action, value
		}
	}
	return best
}

// rulePicker asks the source if it is a chooser, and otherwise the rule.
type rulePicker struct {
	rule    risk.Rule
	chooser NextChooser

	row         int
	observation []float32
	choices     []risk.Choice
	outcome     risk.Distribution
}

func (p *rulePicker) read(judge *Predictor, b *Batch, row int) {
	p.row, p.observation = row, rowOf(b.Next, row, len(b.Next)/b.Rows)
	judge.describe(p.choices, row)
	judge.Outcome(&p.outcome, row)
}

func (p *rulePicker) pick(costs []float32) int {
	for action, cost := range costs {
		p.choices[action].Cost = float64(cost)
	}
	if p.chooser != nil {
		return p.chooser.ChooseNext(p.row, p.choices, p.outcome)
	}
	return choose(p.rule, p.observation, p.choices)
}
