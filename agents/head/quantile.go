package head

import (
	"slices"

	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

type quantile struct {
	cells          risk.Cells
	levels, widths []float32
	kappa          float32
}

// NewQuantile returns the head of QR-DQN (Dabney et al., 2018): one quantile at
// the middle of each cell, which decodes with the cell's width as its probability.
//
// Its loss is Σᵢ E[|τᵢ − 1{u<0}|·H(u)], with u the target less output i. H is
// |u| at a kappa of 0, and Huber's loss otherwise. A kappa that is large beside
// the targets' spread learns expectiles, whose tails are too narrow.
func NewQuantile(cells risk.Cells, kappa float64) Head { return newQuantile(cells, kappa) }

func newQuantile(cells risk.Cells, kappa float64) *quantile {
	return &quantile{
		cells:  cells,
		levels: convert[float32](nil, cells.Levels),
		widths: convert[float32](nil, cells.Widths),
		kappa:  float32(kappa),
	}
}

func (h *quantile) Size() int { return len(h.levels) }

func (h *quantile) Mean(out []float32) float32 { return f32.Dot(out, h.widths) }

func (h *quantile) Shares() []float32 { return h.widths }

func (h *quantile) MeanGradient(grad, _ []float32) { copy(grad, h.widths) }

func (h *quantile) Atoms(dst *Atoms, out []float32) { dst.set(out, h.widths) }

func (h *quantile) Decode(dst *risk.Distribution, out []float32) {
	dst.Values, dst.Probs = convert(dst.Values, out), append(dst.Probs[:0], h.cells.Widths...)
	slices.Sort(dst.Values) // Nothing keeps learned quantiles from crossing.
}

func (h *quantile) Encode(out []float32, d risk.Distribution) {
	for i, level := range h.cells.Levels {
		out[i] = float32(d.Quantile(level))
	}
}

func (h *quantile) Loss(grad, out []float32, target Atoms) float32 {
	return f32.QuantileLoss(grad, out, h.levels, target.Values, target.Probs, h.kappa)
}

func (h *quantile) gradient(grad, out []float32, target Atoms, weight float32) {
	f32.QuantileGradient(grad, out, h.levels, target.Values, target.Probs, h.kappa, weight)
}
