//go:build acceptance

package acceptance

import (
	"math"
	"testing"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/explore"
	"github.com/drl-trade/drl-trade/internal/experiment"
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
	exploration, err := experiment.Named("exploration")
	if err != nil {
		t.Fatal(err)
	}
	// Steps bounds only the experiment's learning runs, which are not judged here.
	result, err := exploration.Run(t.Context(), experiment.Options{Seed: 1, Seeds: 5, Steps: 100})
	if err != nil {
		t.Fatal(err)
	}
	cells := map[string]float64{}
	for _, f := range result.Findings() {
		if f.Measure == experiment.CellsVisited {
			cells[f.Variant] = float64(f.Mean)
		}
	}
	t.Logf("cells visited: %v", cells)
	within(t, "kde ÷ epsilon", cells["kde"]/cells["epsilon"], 1.5, math.MaxFloat64)
}
