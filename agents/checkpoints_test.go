package agents

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// interruptAt returns a context, and an observer that ends it at a step.
func interruptAt(t *testing.T, step int) (context.Context, func(Progress)) {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	return ctx, func(p Progress) {
		if p.Step >= step {
			cancel()
		}
	}
}

func resumed(t *testing.T, path string) *Checkpoints {
	t.Helper()
	c, err := ResumeCheckpoints(path, "job")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// interruptedTraining leaves a checkpoint of training's first half, and returns its path.
func interruptedTraining(t *testing.T, training Training) string {
	path := filepath.Join(t.TempDir(), "checkpoint")
	ctx, observe := interruptAt(t, training.Settings.Steps/2)
	training.Observe, training.Checkpoints = observe, NewCheckpoints(path, "job")
	if network, err := Train(ctx, training); !errors.Is(err, context.Canceled) || network == nil {
		t.Fatalf("interrupted training gave %v, %v", network, err)
	}
	return path
}

func TestResumingOnASourceGivesTheSameBytes(t *testing.T) {
	for _, agent := range discreteAgents {
		training := toyTraining(t, agent, 100)
		want := bytesOf(t, trained(t, training))
		training.Checkpoints = resumed(t, interruptedTraining(t, training))
		training.Observe = func(p Progress) { wantNear(t, "the only step reported", float64(p.Step), 100, 0) }
		if !bytes.Equal(bytesOf(t, trained(t, training)), want) {
			t.Errorf("%s: the models differ", agent)
		}
	}
}

func TestResumingInAnEnvironmentGivesTheSameBytes(t *testing.T) {
	tasks := map[string]Task{"dqn": shortCartPole(t, "dqn"), "rainbow": shortCartPole(t, "rainbow")}
	planning := shortCartPole(t, "qrdqn")
	planning.Settings.Planning, planning.Settings.Explore, planning.Seeds = 1, "quota", 2
	tasks["planning"] = planning
	for name, task := range tasks {
		whole := solved(t, task)
		path := filepath.Join(t.TempDir(), "checkpoint")
		task.Checkpoints = NewCheckpoints(path, "job")
		// In the warm-up, just before an evaluation, and after the replay has filled.
		for _, step := range []int{100, 600, 1000} {
			ctx, observe := interruptAt(t, step)
			task.Observe = observe
			if _, err := Solve(ctx, task); !errors.Is(err, context.Canceled) {
				t.Fatalf("%s: interrupted at %d with %v", name, step, err)
			}
			task.Checkpoints = resumed(t, path)
		}
		task.Observe = nil
		pieced := solved(t, task)
		if pieced.Steps != whole.Steps || pieced.Updates != whole.Updates || pieced.MeanReturn != whole.MeanReturn {
			t.Errorf("%s: %d steps, %d updates, %g", name, pieced.Steps, pieced.Updates, pieced.MeanReturn)
		}
		for i, network := range whole.Networks {
			if !bytes.Equal(bytesOf(t, network), bytesOf(t, pieced.Networks[i])) {
				t.Errorf("%s: the models differ", name)
			}
		}
	}
}

// The kept network may date from before the interruption, so this compares the last loss.
func TestAPeriodicCheckpointSurvivesAKill(t *testing.T) {
	task := shortCartPole(t, "qr-rainbow")
	task.Settings.Steps = 600
	path := filepath.Join(t.TempDir(), "checkpoint")
	task.Checkpoints = NewCheckpoints(path, "job")
	task.Checkpoints.every = 0
	var left *Checkpoints
	var whole, first, last Progress
	task.Observe = func(p Progress) {
		if whole = p; p.Step >= 400 && left == nil {
			left = resumed(t, path)
		}
	}
	solved(t, task)
	task.Checkpoints, task.Observe = left, func(p Progress) {
		if last = p; first.Step == 0 {
			first = p
		}
	}
	solved(t, task)
	if first.Step < 350 || last.Loss != whole.Loss {
		t.Errorf("went on from step %d to a loss of %g, want %g", first.Step, last.Loss, whole.Loss)
	}
}

func TestResumingRefusesOtherWork(t *testing.T) {
	training := toyTraining(t, "qrdqn", 100)
	path := interruptedTraining(t, training)
	if _, err := ResumeCheckpoints(path, "another job"); err == nil || !strings.Contains(err.Error(), "other data") {
		t.Errorf("another job: %v", err)
	}
	if _, err := LoadModel(path); err == nil || !strings.Contains(err.Error(), "not a drl-trade model") {
		t.Errorf("as a model: %v", err)
	}
	training.Checkpoints, training.Settings.Batch = resumed(t, path), 32
	if network, err := Train(t.Context(), training); network != nil || err == nil || !strings.Contains(err.Error(), "batch 64, not 32") {
		t.Errorf("other settings: %v", err)
	}
	for range 2 {
		if err := training.Checkpoints.Remove(); err != nil {
			t.Error(err)
		}
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is still there")
	}
}
