package bridge_test

import (
	"io"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env/bridge"
)

// BenchmarkServe is the server's own share of a step, without the pipe.
func BenchmarkServe(b *testing.B) {
	const steps = 200 // Pendulum's time limit
	episode := `{"op":"reset"}` + "\n" + strings.Repeat(`{"op":"step","action":[0.25]}`+"\n", steps)
	for b.Loop() {
		if err := bridge.Serve(b.Context(), strings.NewReader(episode), io.Discard, bridge.Host{NewEnv: classic.Pendulum}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
}
