package agents

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/risk"
)

// evaluator tries a network in training on the same episodes each time, and keeps its best state.
type evaluator struct {
	rollout
	seed       uint64
	live, best *Network
	// highest is the score of best, and lastStep the step last evaluated.
	highest  float64
	lastStep int
	history  history
	// limit is nil unless the rule keeps one.
	limit risk.Rule
}

func newEvaluator(task Task, live *Network, seed uint64) *evaluator {
	e := &evaluator{rollout: task.newRollout(live), seed: seed, live: live, best: live.frozen(), highest: math.Inf(-1)}
	if limit, ok := risk.LimitOf(task.Rule); ok {
		e.limit = limit
	}
	return e
}

// evaluate returns the live network's mean return.
func (e *evaluator) evaluate(ctx context.Context, step int) (float64, error) {
	returns, err := e.play(ctx, e.live.settings.EvalEpisodes, rand.NewPCG(e.seed, evaluationStream))
	if err != nil {
		return 0, err
	}
	mean, score := stat.Mean(returns, nil), e.score(returns)
	e.history.Curve = append(e.history.Curve, Evaluation{step, mean})
	if e.lastStep = step; e.isBest(score, returns) {
		e.highest, e.history.BestReturns = score, returns
		e.best.copyWeights(e.live)
	}
	return mean, nil
}

// isBest leaves the choice to any limit, or an early network that breaks it would win on its mean.
func (e *evaluator) isBest(score float64, returns []float64) bool {
	if e.limit == nil || len(e.history.BestReturns) == 0 {
		return score >= e.highest
	}
	return e.limit.Choose([]risk.Choice{{Return: risk.Empirical(returns)}, {Return: risk.Empirical(e.history.BestReturns)}}) == 0
}

// kept is the best network evaluated, or the latest before there is one.
func (e *evaluator) kept() *Network {
	if e.lastStep == 0 {
		return e.live.frozen()
	}
	return e.best
}

func (e *evaluator) state() []any {
	state := []any{&e.highest, &e.lastStep}
	for _, part := range e.best.parts {
		state = append(state, part.Params)
	}
	return state
}

// history is what an evaluator remembers beyond what the first checkpoints held.
type history struct {
	Curve       Curve     `json:"curve"`
	BestReturns []float64 `json:"best_returns"`
}

func (h *history) MarshalBinary() ([]byte, error)    { return json.Marshal(h) }
func (h *history) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, h) }
func (*history) optional()                           {}

// Evaluation is the mean return of the episodes played, without exploring, after some steps of training.
type Evaluation struct {
	Step       int     `json:"step"`
	MeanReturn float64 `json:"mean_return"`
}

// Curve holds a run's evaluations, in order.
type Curve []Evaluation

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
