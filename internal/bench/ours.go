//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
)

// serve is our contestant.
func serve(in io.Reader, out io.Writer) error {
	jobs, rates := json.NewDecoder(in), json.NewEncoder(out)
	for jobs.More() {
		var j job
		if err := jobs.Decode(&j); err != nil {
			return err
		}
		rate, err := j.train()
		if err != nil {
			return err
		}
		if err := rates.Encode(rate); err != nil {
			return err
		}
	}
	return nil
}

// train returns the updates a CPU second of the loop that users run, with its
// acting, environment and replay.
func (j job) train() (rate float64, err error) {
	task, err := j.task()
	if err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var began float64
	var untimed int
	task.Observe = func(p agents.Progress) {
		now := cpuSeconds()
		if untimed == 0 {
			began, untimed = now, p.Updates
		} else if now-began >= j.Seconds {
			rate = float64(p.Updates-untimed) / (now - began)
			stop()
		}
	}
	if _, err := agents.Solve(ctx, task); !errors.Is(err, context.Canceled) {
		return 0, errors.Join(errors.New("training ended before its time"), err)
	}
	return rate, nil
}

func (j job) task() (agents.Task, error) {
	s, err := agents.Preset(j.Agent, "")
	if err != nil {
		return agents.Task{}, err
	}
	const endless = 100_000_000
	s.Steps, s.EvalEvery = endless, endless
	s.TrainEvery, s.NStep, s.Actors, s.Priority = 1, 1, 1, 0 // as the peers do
	s.Hidden, s.Batch, s.Quantiles, s.Kappa = []int{j.Width, j.Width}, j.Batch, j.Quantiles, 1
	s.Replay, s.Warmup, s.EpsilonFinal, s.ExploreSteps = j.Replay, j.Warmup, j.Epsilon, 1
	s.Gamma, s.TargetEvery, s.TargetMix = j.Gamma, j.TargetEvery, j.TargetMix
	s.LearningRate, s.ClipNorm = j.Rate, j.ClipNorm

	name := "cartpole"
	if s.Continuous() {
		name = "pendulum"
	}
	newEnv := func() env.Env {
		world, _ := classic.New(name) // both names are known
		return world
	}
	return agents.Task{NewEnv: newEnv, Settings: s, Seed: 1}, nil
}
