package nn

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// torchParams has PyTorch's layout, [output][input].
type torchParams struct {
	W1, W2, W3 [][]float32
	B1, B2, B3 []float32
}

func (p torchParams) flat() (flat []float32) {
	for _, w := range [][][]float32{p.W1, p.W2, p.W3} {
		for in := range w[0] {
			for out := range w {
				flat = append(flat, w[out][in])
			}
		}
	}
	return slices.Concat(flat, p.B1, p.B2, p.B3)
}

type reference struct {
	Weights, Grads torchParams
	X, Y, Output   [][]float32
	GradX          [][]float32 `json:"grad_x"`
	AdamRuns       []struct {
		MaxNorm               float64 `json:"max_grad_norm"`
		LR, Beta1, Beta2, Eps float64
		Steps                 []struct {
			Norm    float32     `json:"grad_norm_before_clip"`
			Weights torchParams `json:"weights_after"`
		}
	} `json:"adam_runs"`
}

func readReference(t *testing.T) (r reference) {
	text, err := os.ReadFile("testdata/mlp.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r reference) network() *MLP {
	m := New(Config{Sizes: []int{3, 4, 4, 2}}, nil)
	copy(m.Params, r.Weights.flat())
	return m
}

// pass runs m forward and backward under the mean squared error.
func (r reference) pass(m *MLP) (output, dIn []float32) {
	var w Workspace
	x, dOut := slices.Concat(r.X...), slices.Concat(r.Y...)
	output, dIn = m.Forward(&w, x), make([]float32, len(x))
	for i, y := range dOut {
		dOut[i] = 2 * (output[i] - y) / float32(len(dOut))
	}
	m.Backward(&w, dOut, dIn)
	return output, dIn
}

func TestPassesMatchPyTorch(t *testing.T) {
	r := readReference(t)
	m := r.network()
	output, dIn := r.pass(m)
	expectNear(t, "output", output, slices.Concat(r.Output...), 1e-6)
	expectNear(t, "gradient", m.Grads, r.Grads.flat(), 1e-6)
	expectNear(t, "input gradient", dIn, slices.Concat(r.GradX...), 1e-6)
}

func TestClippedAdamMatchesPyTorch(t *testing.T) {
	r := readReference(t)
	for _, run := range r.AdamRuns {
		m := r.network()
		optimiser := NewAdamW(m, run.LR, 0)
		optimiser.Beta1, optimiser.Beta2, optimiser.Epsilon = run.Beta1, run.Beta2, run.Eps
		for _, want := range run.Steps {
			r.pass(m)
			expectNear(t, "norm", []float32{float32(m.ClipGradients(run.MaxNorm))}, []float32{want.Norm}, 1e-6)
			optimiser.Step(m)
			expectNear(t, "parameter", m.Params, want.Weights.flat(), 1e-6)
		}
	}
}

func expectNear(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i, w := range want {
		if near := math.Abs(float64(got[i]-w)) <= tolerance*max(1, math.Abs(float64(w))); !near {
			t.Fatalf("%s %d is %g, want %g", what, i, got[i], w)
		}
	}
}
