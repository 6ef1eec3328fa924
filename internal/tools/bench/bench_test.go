//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/agents"
)

func TestRatiosArePairedByRound(t *testing.T) {
	var table strings.Builder
	// The rounds' ratios are 2, 3 and 10, while the medians' ratio is 6.
	rates := map[string][]float64{ours: {200, 900, 600}, jax: {100, 300, 60}}
	benchmark{"dqn", 64, []string{jax, sb3}}.report(&table, rates)
	want := "dqn\t64×64\tdrl-trade\t600\t\n\t\tJAX, tuned\t100\t3.00 (2.00–10.00)\n"
	if table.String() != want {
		t.Errorf("got %q, want %q", table.String(), want)
	}
}

// BenchmarkTraining is our side of each benchmark, for profiling.
func BenchmarkTraining(b *testing.B) {
	for _, m := range benchmarks {
		b.Run(fmt.Sprint(m.agent, m.width), func(b *testing.B) {
			task, err := newJob(m.agent, m.width, 0).task()
			if err != nil {
				b.Fatal(err)
			}
			ctx, stop := context.WithCancel(b.Context())
			defer stop()
			task.Observe = func(p agents.Progress) {
				if p.Updates == 0 {
					b.ResetTimer()
				} else if p.Updates >= b.N {
					stop()
				}
			}
			if _, err := agents.Solve(ctx, task); !errors.Is(err, context.Canceled) {
				b.Fatal(err)
			}
		})
	}
}
