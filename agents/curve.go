package agents

import (
	"encoding/json"
	"slices"
)

// Evaluation is the mean return of the episodes played, without exploring, after some steps of training.
type Evaluation struct {
	Step       int     `json:"step"`
	MeanReturn float64 `json:"mean_return"`
}

// Curve holds a run's evaluations, in order.
type Curve []Evaluation

// savedCurve is a curve as a part of a checkpoint.
type savedCurve struct{ *Curve }

func (c savedCurve) MarshalBinary() ([]byte, error)    { return json.Marshal(c.Curve) }
func (c savedCurve) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, c.Curve) }
func (savedCurve) optional()                           {}

// meanCurve averages some seeds' curves. A seed that has stopped keeps its last value.
func meanCurve(curves []Curve) (mean Curve) {
	var steps []int
	for _, e := range slices.Concat(curves...) {
		steps = append(steps, e.Step)
	}
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		sum, seeds := 0.0, 0.0
		for _, curve := range curves {
			if after, _ := slices.BinarySearchFunc(curve, step+1, func(e Evaluation, step int) int { return e.Step - step }); after > 0 {
				sum, seeds = sum+curve[after-1].MeanReturn, seeds+1
			}
		}
		mean = append(mean, Evaluation{step, sum / seeds})
	}
	return mean
}
