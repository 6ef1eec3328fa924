package main

import (
	"bytes"
	"context"
	"io"
	"os"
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
		wantRun(t.Context(), t, train+" --model m.checkpoint", exitUsage, "not a drl-trade model")
	}
	if !bytes.Equal(contentsOf(t, "m.checkpoint"), before) {
		t.Error("the checkpoint changed")
	}
}
