//go:build acceptance

package acceptance

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/explore"
	"github.com/drl-trade/drl-trade/market/classic"
)

func TestEveryExplorerSolvesCartPole(t *testing.T) {
	for _, name := range explore.Names() {
		settings, err := agents.Preset("qrdqn", "cartpole")
		if err != nil {
			t.Fatal(err)
		}
		settings.Explore, settings.Steps = name, 100_000
		scores := make([]float64, 5)
		for i := range scores {
			solution, err := agents.Solve(t.Context(), agents.Task{NewEnv: classic.CartPole, Settings: settings, Seed: uint64(i + 1)})
			if err != nil {
				t.Fatal(err)
			}
			scores[i] = solution.MeanReturn
		}
		t.Logf("%s: %.0f", name, scores)
		within(t, name+": median return", median(scores), 475, 500)
	}
}

func TestKDEVisitsMoreOfMountainCar(t *testing.T) {
	// --steps bounds only the experiment's learning runs, which are not judged here.
	printed := runIn(t, repositoryRoot, "go", "run", "./cmd/drl-trade", "experiment", "exploration", "--seeds=5", "--steps=100", "--json", "--out", t.TempDir())
	var result struct {
		Findings []struct {
			Measure, Variant string
			Mean             float64
		}
	}
	if err := json.NewDecoder(strings.NewReader(printed)).Decode(&result); err != nil {
		t.Fatal(err)
	}
	cells := map[string]float64{}
	for _, f := range result.Findings {
		if f.Measure == "cells visited of 400" {
			cells[f.Variant] = f.Mean
		}
	}
	t.Logf("cells visited: %v", cells)
	within(t, "kde ÷ epsilon", cells["kde"]/cells["epsilon"], 1.5, math.MaxFloat64)
}
