package agents

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

// The loss is linear in the outputs, so one of the two one-sided slopes crosses no kink and is exact.
func TestImplicitGradientsMatchFiniteDifferences(t *testing.T) {
	const step = 1.0 / 512
	training, rng := toyTraining(t, "iqn", 1), rand.New(rand.NewPCG(1, 2))
	training.Settings.Hidden, training.Settings.Dueling = []int{6, 5}, true
	l, inputs := newRun(training).learner.(*qLearner), []float32{-1, 0.3, 2}
	l.now.predictNoisily(inputs, rng)
	slopes := make([]float32, len(l.now.out))
	for i := range slopes {
		slopes[i] = rng.Float32() - 0.5
	}
	for row := range inputs {
		clear(l.outputs.ofValue(slopes, row)) // No loss reads the value.
	}
	loss := func() float64 { l.now.Predict(inputs); return float64(f32.Dot(l.now.out, slopes)) }
	centre := loss()
	l.now.backward(slices.Clone(slopes))
	for _, part := range l.now.network.parts {
		for i, value := range part.Params {
			part.Params[i] = value + step
			above := (loss() - centre) / step
			part.Params[i] = value - step
			below := (centre - loss()) / step
			part.Params[i] = value
			got := float64(part.Grads[i])
			wantNear(t, "a slope", got, max(min(above, below), min(got, max(above, below))), 0.002)
		}
	}
}

func TestAnImplicitRowDoesNotDependOnItsBatch(t *testing.T) {
	network := trained(t, toyTraining(t, "iqn", 20))
	inputs := make([]float32, 2*implicitRows+3)
	for i := range inputs {
		inputs[i] = float32(i)/10 - 1
	}
	p := network.NewPredictor()
	p.Predict(inputs)
	for row := range inputs {
		var got risk.Distribution
		p.Return(&got, row, 1)
		if want := returnAt(network, inputs[row:row+1], 1); !slices.Equal(got.Values, want.Values) {
			t.Fatalf("row %d gives %v, and alone %v", row, got.Values, want.Values)
		}
	}
}
