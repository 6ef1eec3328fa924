package agents_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/risk"
)

// The gamble pays 1 on average but can lose 2, so a limit on the loss settles for the sure 0.5.
func ExampleSolve() {
	settings, err := agents.Preset("qrdqn", "gamble")
	if err != nil {
		log.Fatal(err)
	}
	solution, err := agents.Solve(context.Background(), agents.Task{
		NewEnv:   classic.Gamble().Env,
		Settings: settings,
		Rule:     risk.CVaRLimit{Alpha: 0.05, Limit: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", solution.MeanReturn)
	// Output: 0.50
}

// die is a Source with one state and one action, which pays a roll and ends.
type die struct{}

func (die) Sample(b *agents.Batch, rng *rand.Rand) {
	for row := range b.Rows {
		b.Rewards[row] = float32(1 + rng.IntN(6))
	}
}

func ExampleTrain() {
	settings, err := agents.Preset("qrdqn", "")
	if err != nil {
		log.Fatal(err)
	}
	settings.Steps, settings.Quantiles, settings.Kappa = 500, 6, 0
	network, err := agents.Train(context.Background(), agents.Training{
		Settings: settings,
		Problem:  agents.Problem{Shape: agents.Shape{Items: 1, Features: 1}, Actions: 1},
		Source:   die{},
	})
	if err != nil {
		log.Fatal(err)
	}
	var roll risk.Distribution
	predictor := network.NewPredictor()
	predictor.Predict([]float32{0})
	predictor.Return(&roll, 0, 0)
	fmt.Printf("%.0f\n", roll.Values)
	// Output: [1 2 3 4 5 6]
}
