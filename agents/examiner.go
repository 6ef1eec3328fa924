package agents

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

// examiner tries a network in training on the same episodes each time, and keeps its best state.
type examiner struct {
	player
	seed       uint64
	live, best *Network
	// highest is the merit of best, and lastStep the step last examined.
	highest  float64
	lastStep int
}

func newExaminer(task Task, live *Network, seed uint64) *examiner {
	return &examiner{player: task.newPlayer(live), seed: seed, live: live, best: live.frozen(), highest: math.Inf(-1)}
}

// examine returns the live network's mean return, or nil if ctx ended first.
func (e *examiner) examine(ctx context.Context, step int) *float64 {
	returns, err := e.play(ctx, e.live.settings.EvalEpisodes, rand.NewPCG(e.seed, evaluationStream))
	if err != nil {
		return nil
	}
	mean, merit := stat.Mean(returns, nil), e.merit(returns)
	if e.lastStep = step; merit >= e.highest {
		e.highest = merit
		e.best.copyWeights(e.live)
	}
	return &mean
}

// kept is the best network examined, or the latest before there is one.
func (e *examiner) kept() *Network {
	if e.lastStep == 0 {
		return e.live.frozen()
	}
	return e.best
}

func (e *examiner) state() []any {
	state := []any{&e.highest, &e.lastStep}
	for _, part := range e.best.parts {
		state = append(state, part.Params)
	}
	return state
}
