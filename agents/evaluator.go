package agents

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

// evaluator tries a network in training on the same episodes each time, and keeps its best state.
type evaluator struct {
	rollout
	seed       uint64
	live, best *Network
	// highest is the score of best, and lastStep the step last evaluated.
	highest  float64
	lastStep int
	curve    Curve
}

func newEvaluator(task Task, live *Network, seed uint64) *evaluator {
	return &evaluator{rollout: task.newRollout(live), seed: seed, live: live, best: live.frozen(), highest: math.Inf(-1)}
}

// evaluate returns the live network's mean return.
func (e *evaluator) evaluate(ctx context.Context, step int) (float64, error) {
	returns, err := e.play(ctx, e.live.settings.EvalEpisodes, rand.NewPCG(e.seed, evaluationStream))
	if err != nil {
		return 0, err
	}
	mean, score := stat.Mean(returns, nil), e.score(returns)
	e.curve = append(e.curve, Evaluation{step, mean})
	if e.lastStep = step; score >= e.highest {
		e.highest = score
		e.best.copyWeights(e.live)
	}
	return mean, nil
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
