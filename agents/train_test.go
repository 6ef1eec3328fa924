package agents

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheSeedDecidesTheModel(t *testing.T) {
	training := toyTraining(t, "qr-rainbow", 30)
	first, again := bytesOf(t, trained(t, training)), bytesOf(t, trained(t, training))
	training.Seed++
	if !bytes.Equal(first, again) || bytes.Equal(first, bytesOf(t, trained(t, training))) {
		t.Error("the model does not depend on the seed alone")
	}
}

func TestANaNStopsTrainingAndKeepsTheLastGoodNetwork(t *testing.T) {
	for _, agent := range discreteAgents {
		for name, field := range map[string]func(*Batch) []float32{
			"reward":      func(b *Batch) []float32 { return b.Rewards },
			"observation": func(b *Batch) []float32 { return b.Observations },
			"next":        func(b *Batch) []float32 { return b.Next },
		} {
			training := toyTraining(t, agent, 10)
			training.Settings.FinalRate = 1
			good := trained(t, training)

			rows := 0
			training.Settings.Steps = 20
			training.Source = sourceFunc(func(b *Batch, row int, rng *rand.Rand) {
				toyMarket(b, row, rng)
				if rows++; rows > 10*b.Rows {
					field(b)[0] = float32(math.NaN())
				}
			})
			kept, err := Train(t.Context(), training)
			if !errors.Is(err, ErrDiverged) || !slices.Equal(kept.parts[0].Params, good.parts[0].Params) {
				t.Errorf("%s, a NaN %s: %v, or the weights are not those of step 10", agent, name, err)
			}
		}
	}
}

func TestProgressIsReportedToTheEnd(t *testing.T) {
	training := toyTraining(t, "dqn", 120)
	var steps []int
	training.Observe = func(p Progress) { steps = append(steps, p.Step) }
	trained(t, training)
	if !slices.Equal(steps, []int{50, 100, 120}) {
		t.Errorf("reports at %v", steps)
	}
}
