package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"testing"
)

func TestInterruptedControlTrainingResumes(t *testing.T) {
	t.Chdir(t.TempDir())
	train := func(ctx context.Context, flags string, wantStatus int, wantNote string) {
		t.Helper()
		var stderr strings.Builder
		status := run(ctx, strings.Fields("train --env cartpole --agent dqn --steps 500 "+flags), io.Discard, &stderr)
		if status != wantStatus || !strings.Contains(stderr.String(), wantNote) {
			t.Fatalf("%s: status %d, %s", flags, status, &stderr)
		}
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	train(interrupted, "--model pieced", exitInterrupted, "--resume")
	train(t.Context(), "--model pieced --resume --seed 2", exitFailed, "other data or flags")
	train(t.Context(), "--model pieced --resume", 0, "")
	train(t.Context(), "--model whole", 0, "")
	pieced, _ := os.ReadFile("pieced")
	if whole, err := os.ReadFile("whole"); err != nil || !bytes.Equal(pieced, whole) {
		t.Errorf("the models differ, %v", err)
	}
}
