//go:build acceptance

package acceptance

import (
	"math"
	"testing"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
)

// controlScores trains a preset once with each seed from 1, and returns each
// network's mean over fresh episodes. The presets were searched on seeds from 101.
func controlScores(t *testing.T, agent, task string, newEnv func() env.Env, seeds, mostSteps int) []float64 {
	settings, err := agents.Preset(agent, task)
	if err != nil {
		t.Fatal(err)
	}
	if settings.Steps > mostSteps {
		t.Fatalf("the preset takes %d steps, and %d are allowed", settings.Steps, mostSteps)
	}
	var scores, steps, seconds []float64
	for seed := range seeds {
		solution, err := agents.Solve(t.Context(), agents.Task{NewEnv: newEnv, Settings: settings, Seed: uint64(seed + 1)})
		if err != nil {
			t.Fatal(err)
		}
		scores, steps, seconds = append(scores, solution.MeanReturn), append(steps, float64(solution.Steps)), append(seconds, solution.Seconds)
	}
	t.Logf("scores %.0f; at the median %.0f steps in %.1f s", scores, median(steps), median(seconds))
	return scores
}

func reaching(goal float64, scores []float64) (seeds float64) {
	for _, score := range scores {
		if score >= goal {
			seeds++
		}
	}
	return seeds
}

func TestControlMountainCar(t *testing.T) {
	for _, agent := range []string{"dqn", "qrdqn"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			within(t, "seeds that reach -110", reaching(-110, controlScores(t, agent, "mountaincar", classic.MountainCar, 10, 120_000)), 9, 10)
		})
	}
}

func TestControlCartPole(t *testing.T) {
	const solved = 475
	for _, c := range []struct {
		agent         string
		needed, seeds int
	}{{"dqn", 19, 20}, {"qrdqn", 19, 20}, {"c51", 9, 10}, {"qr-rainbow", 9, 10}, {"iqn", 5, 5}, {"erdqn", 3, 5}, {"rainbow", 3, 5}} {
		t.Run(c.agent, func(t *testing.T) {
			t.Parallel()
			passed := reaching(solved, controlScores(t, c.agent, "cartpole", classic.CartPole, c.seeds, 50_000))
			within(t, "seeds that reach 475", passed, float64(c.needed), math.Inf(1))
		})
	}
}

func TestControlSparseRewards(t *testing.T) {
	for _, task := range []struct {
		name   string
		newEnv func() env.Env
		steps  int
		goal   float64
	}{{"acrobot", classic.Acrobot, 100_000, -100}, {"mountaincar", classic.MountainCar, 120_000, -130}} {
		for _, agent := range []string{"dqn", "c51", "qrdqn", "qr-rainbow"} {
			t.Run(task.name+"/"+agent, func(t *testing.T) {
				t.Parallel()
				within(t, "the median return", median(controlScores(t, agent, task.name, task.newEnv, 5, task.steps)), task.goal, 0)
			})
		}
	}
}
