package head

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/drl-trade/drl-trade/risk"
)

type lossValues struct {
	Kappa, Loss float64
	Grad        [][]float64
}

type lossCase struct {
	lossValues
	Name               string
	Predicted, Targets [][]float32
	Taus               []float64
	Torch              []lossValues
	SB3                lossValues `json:"sb3_contrib_kappa1"`
}

type projectionCase struct {
	Name             string
	Low              float64   `json:"v_min"`
	High             float64   `json:"v_max"`
	Atoms            int       `json:"n_atoms"`
	Source           []float32 `json:"source_atoms"`
	Probs, Projected []float32
	Reward, Gamma    float32
	Terminal         bool
}

// reference holds values from other libraries, which the file names.
type reference struct {
	Quantile   struct{ Cases []lossCase }       `json:"quantile_huber"`
	Projection struct{ Cases []projectionCase } `json:"c51_projection"`
	Expectile  struct{ Cases []lossCase }
}

func loadReference(t *testing.T) (r reference) {
	data, err := os.ReadFile("testdata/losses.json")
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil || len(r.Quantile.Cases)*len(r.Projection.Cases)*len(r.Expectile.Cases) == 0 {
		t.Fatalf("no reference values: %v", err)
	}
	return r
}

// float32Tolerance allows for single precision against the references' double.
const float32Tolerance = 5e-6

func (c lossCase) check(t *testing.T, h Head, want lossValues) {
	rows, loss := float64(len(c.Predicted)), 0.0
	for row, out := range c.Predicted {
		grad := make([]float32, len(out))
		loss += float64(h.Loss(grad, out, evenly(c.Targets[row]...))) / rows
		for i, slope := range grad {
			near(t, c.Name+": a gradient", float64(slope)/rows, want.Grad[row][i], float32Tolerance)
		}
	}
	near(t, c.Name+": the loss", loss, want.Loss, float32Tolerance)
}

func TestQuantileLossMatchesTorchAndSB3(t *testing.T) {
	for _, c := range loadReference(t).Quantile.Cases {
		c.check(t, NewQuantile(risk.Cells{Levels: c.Taus}, 1), c.SB3)
		for _, want := range c.Torch {
			c.check(t, NewQuantile(risk.Cells{Levels: c.Taus}, want.Kappa), want)
		}
	}
}

func TestExpectileLossMatchesTorch(t *testing.T) {
	for _, c := range loadReference(t).Expectile.Cases {
		c.check(t, NewExpectile(risk.Cells{Levels: c.Taus}), c.lossValues)
	}
}

func TestProjectionMatchesRlax(t *testing.T) {
	for _, c := range loadReference(t).Projection.Cases {
		h := NewCategorical(c.Atoms, c.Low, c.High).(*categorical)
		if c.Source == nil {
			c.Source = h.atoms
		}
		if c.Terminal {
			c.Gamma = 0
		}
		target := Atoms{Probs: c.Probs}
		for _, value := range c.Source {
			target.Values = append(target.Values, c.Reward+c.Gamma*value)
		}
		got := make([]float32, c.Atoms)
		h.project(got, target)
		for i, prob := range got {
			near(t, c.Name, float64(prob), float64(c.Projected[i]), float32Tolerance)
		}
	}
}
