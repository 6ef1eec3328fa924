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

func TestTrainingGoesOnAfterAShorterOne(t *testing.T) {
	training := toyTraining(t, "qrdqn", 30)
	pilot := trained(t, training)
	training.After = pilot
	if !slices.Equal(trained(t, training).parts[0].Params, pilot.parts[0].Params) {
		t.Error("with no steps left, the weights changed")
	}

	var last Progress
	training.Settings.Steps, training.Observe = 100, func(p Progress) { last = p }
	if trained(t, training); last.Step != 100 || last.Updates != 70 {
		t.Errorf("it made %d updates and ended at step %d, want 70 and 100", last.Updates, last.Step)
	}

	training.Settings.Hidden = []int{3}
	if _, err := Train(t.Context(), training); err == nil {
		t.Error("it went on from a network with other layers")
	}
}

func TestTheBestActionIsTheFirstHighestAfterItsCost(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		means, costs, net := make([]float32, 5), make([]float32, 5), make([]float32, 5)
		for i := range means {
			means[i], costs[i] = float32(rng.IntN(9)-5)/4, float32(rng.IntN(3))/4
			net[i] = means[i] - costs[i]
		}
		if got, want := bestAfterCosts(means, costs), slices.Index(net, slices.Max(net)); got != want {
			t.Fatalf("of %v it takes %d, want %d", net, got, want)
		}
	}
}
