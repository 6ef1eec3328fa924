package agents

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/internal/flat"
	"github.com/drl-trade/drl-trade/risk"
)

var discreteAgents = []string{"dqn", "qrdqn", "iqn", "c51", "erdqn", "rainbow", "qr-rainbow"}

// sourceFunc fills one row at a time.
type sourceFunc func(b *Batch, row int, rng *rand.Rand)

func (f sourceFunc) Sample(b *Batch, rng *rand.Rand) {
	for row := range b.Rows {
		f(b, row, rng)
	}
}

// toyMarket has the positions 0 and 1, and a normal next bar whose mean is half the one feature, ±1.
func toyMarket(b *Batch, row int, rng *rand.Rand) {
	signal := float32(2*rng.IntN(2) - 1)
	bar := signal/2 + float32(rng.NormFloat64())
	b.Observations[row], b.Next[row] = signal, float32(2*rng.IntN(2)-1)
	b.Outcomes[row], b.Discounts[row] = bar, 0.5
	copy(flat.Row(b.Rewards, row, 2), []float32{0, bar})
	copy(flat.Row(b.Costs, row, 4), []float32{0, 0.1, 0.1, 0})
}

func presetOf(t testing.TB, agent, task string) Settings {
	s, err := Preset(agent, task)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func toyTraining(t testing.TB, agent string, steps int) Training {
	s := presetOf(t, agent, "")
	s.Hidden, s.Steps, s.Kappa, s.TargetEvery = []int{16}, steps, 0, 20
	s.LearningRate, s.FinalRate = 0.01, 0
	s.SupportMin, s.SupportMax, s.OutcomeMin, s.OutcomeMax = -6, 6, -5, 5
	problem := Problem{Shape: Shape{Items: 1, Features: 1}, Actions: 2, Market: true}
	return Training{Settings: s, Problem: problem, Source: sourceFunc(toyMarket), Seed: 1}
}

func trained(t testing.TB, training Training) *Network {
	t.Helper()
	network, err := Train(t.Context(), training)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func bytesOf(t testing.TB, network *Network) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := (Model{Networks: map[string]*Network{"net": network}}).Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func returnAt(network *Network, observation []float32, action int) (d risk.Distribution) {
	p := network.NewPredictor()
	p.Predict(observation)
	p.Return(&d, 0, action)
	return d
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !approx.Equal(got, want, tolerance) {
		t.Errorf("%s is %.4g, want %.4g within %g", what, got, want, tolerance)
	}
}
