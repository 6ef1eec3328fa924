package agents_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market/env"
)

// doors shows which of two doors hides the prize, and pays 1 for opening it.
type doors struct{ prize int }

func (*doors) Spec() env.Spec { return env.Spec{Features: 1, Actions: 2} }

func (d *doors) Reset(rng *rand.Rand) []float32 {
	d.prize = rng.IntN(2)
	return []float32{float32(d.prize)}
}

func (d *doors) Step(action env.Action) env.Step {
	step := env.Step{Observation: []float32{0}, Terminated: true}
	if action.Index == d.prize {
		step.Reward = 1
	}
	return step
}

func Example_ownEnvironment() {
	settings, err := agents.Preset("qrdqn", "")
	if err != nil {
		log.Fatal(err)
	}
	settings.Steps = 2000
	solution, err := agents.Solve(context.Background(), agents.Task{NewEnv: func() env.Env { return new(doors) }, Settings: settings})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solution.MeanReturn)
	// Output: 1
}
