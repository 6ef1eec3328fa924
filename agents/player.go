package agents

import (
	"context"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/env"
)

// player is a policy in an environment of its own, one episode at a time.
type player struct {
	world  env.Env
	policy policy
	// observation is a copy of the latest one, and earned the episode's return so far.
	observation []float32
	earned      float64
}

// begin starts the episode that a seed stands for.
func (p *player) begin(seed uint64) {
	p.observation = append(p.observation[:0], p.world.Reset(rand.New(rand.NewPCG(seed, episodeStream)))...)
	p.earned = 0
}

// take carries out an action.
func (p *player) take(action env.Action) env.Step {
	step := p.world.Step(action)
	p.observation = append(p.observation[:0], step.Observation...)
	p.earned += step.Reward
	return step
}

// play returns the undiscounted returns of whole episodes, without exploring.
// It stops short only when ctx ends.
func (p *player) play(ctx context.Context, episodes int, seeds rand.Source) ([]float64, error) {
	returns := make([]float64, episodes)
	for i := range returns {
		p.begin(seeds.Uint64())
		p.aim(p.pickThreshold(nil))
		for done := false; !done; {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			action, _ := p.policy.decide(p.observation)
			done = p.take(action).Done()
		}
		returns[i] = p.earned
	}
	return returns, nil
}
