package study_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/trading"
)

func TestModelBytesSurviveThreadsReloadingAndInterruption(t *testing.T) {
	s := quick(stormy(500), "--steps=300", "--seeds=3")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	model := must(s.Train(t.Context()))
	want := bytesOf(t, model)
	if !bytes.Equal(bytesOf(t, reloaded(t, model)), want) {
		t.Error("a model changed by being loaded")
	}

	runtime.GOMAXPROCS(8)
	path := filepath.Join(t.TempDir(), "checkpoint")
	ctx, interrupt := context.WithCancel(t.Context())
	s.Checkpoints, s.Progress = agents.NewCheckpoints(path, "job"), func(done, _ int) {
		if done == 1 {
			interrupt()
		}
	}
	if _, err := s.Train(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	s.Checkpoints = must(agents.ResumeCheckpoints(path, "job"))
	if !bytes.Equal(bytesOf(t, must(s.Train(t.Context()))), want) {
		t.Error("resumed training gave another model")
	}
}

// FuzzModelMetadata gets past the file's checksum, to what a careless edit by another program could leave.
func FuzzModelMetadata(f *testing.F) {
	prices := stormy(510)
	file := must(agents.ParseModel(bytesOf(f, must(quick(prices.Slice(0, 500), "--seeds=1").Train(f.Context())))))
	f.Add([]byte(file.Metadata))
	f.Add(bytes.ReplaceAll(file.Metadata, []byte(`"levels"`), []byte(`"lost"`)))
	f.Add([]byte(`{"trading_format":1}`))
	f.Fuzz(func(t *testing.T, metadata []byte) {
		model, err := trading.ModelOf(agents.Model{Networks: file.Networks, Metadata: metadata})
		if err != nil {
			return
		}
		signal, err := using(model, prices).Signal(model, holds(0))
		if err != nil {
			return
		}
		low, high := model.Settings.Terms.Bounds()
		if target := signal.Targets[prices.Assets[0].Name]; !(target >= low && target <= high) {
			t.Errorf("target %g", target)
		}
	})
}
