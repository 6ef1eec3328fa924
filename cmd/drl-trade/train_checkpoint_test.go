package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// wantRun runs a command line, and wants its exit status and some text on standard error.
func wantRun(ctx context.Context, t *testing.T, line string, wantStatus int, wantText string) {
	t.Helper()
	var stderr strings.Builder
	if status := run(ctx, strings.Fields(line), io.Discard, &stderr); status != wantStatus || !strings.Contains(stderr.String(), wantText) {
		t.Fatalf("%s: status %d, %s", line, status, &stderr)
	}
}

func contentsOf(t *testing.T, path string) []byte {
	t.Helper()
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func TestInterruptedControlTrainingResumes(t *testing.T) {
	t.Chdir(t.TempDir())
	const train = "train --env cartpole --agent dqn --steps 500 --model "
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	wantRun(interrupted, t, train+"pieced", exitInterrupted, "--resume")
	wantRun(t.Context(), t, train+"pieced --resume --seed 2", exitFailed, "other data or flags")
	wantRun(t.Context(), t, train+"pieced --resume", 0, "")
	wantRun(t.Context(), t, train+"whole", 0, "")
	if !bytes.Equal(contentsOf(t, "pieced"), contentsOf(t, "whole")) {
		t.Error("the models differ")
	}
}

func TestTrainingNeverReplacesACheckpoint(t *testing.T) {
	t.Chdir(t.TempDir())
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	wantRun(interrupted, t, "train --env gamble --model m", exitInterrupted, "--resume")
	before := contentsOf(t, "m.checkpoint")
	for _, train := range []string{"train --env gamble --steps 5", "train --seeds 1 --steps 5"} {
		wantRun(t.Context(), t, train+" --model m", exitFailed, "go on with --resume, or delete it")
		wantRun(t.Context(), t, train+" --model m.checkpoint", exitUsage, "would overwrite m.checkpoint")
	}
	wantRun(t.Context(), t, "inspect m.checkpoint", exitFailed, "a checkpoint of unfinished training: run the same train command with --resume, or delete it")
	if !bytes.Equal(contentsOf(t, "m.checkpoint"), before) {
		t.Error("the checkpoint changed")
	}
}

// The files stand for users' own, so they are never written again. Each was interrupted part of the way.
func TestCheckpointsOfVersionOneStillResume(t *testing.T) {
	const (
		control = "train --env cartpole --agent qr-rainbow --steps 6000 --warmup 20 --hidden 4 --quantiles 3 --batch 4 " +
			"--replay 16 --eval-every 100 --eval-episodes 1 --resume --model control"
		prices = "train --to 1987-12-31 --seeds 1 --steps 3000 --hidden 2 --quantiles 2 --outcome-quantiles 3 --batch 4 --resume --model prices"
	)
	folder := t.TempDir()
	for _, name := range []string{"control.checkpoint", "prices.checkpoint"} {
		if err := os.WriteFile(filepath.Join(folder, name), contentsOf(t, "testdata/checkpoints/version1-"+name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(folder)
	// Only a run that is found in the file can be refused so, rather than started anew.
	wantRun(t.Context(), t, control+" --batch 5", exitFailed, "trained with batch 4, not 5")
	wantRun(t.Context(), t, control, 0, "")
	wantRun(t.Context(), t, prices, 0, "")
}
