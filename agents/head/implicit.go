package head

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/risk"
)

// Implicit is the head of IQN (Dabney et al., 2018): a quantile head whose levels
// are inputs of the network. Trained at random levels, it can be read at any.
type Implicit struct{ *quantile }

// NewImplicit returns a head that is [NewQuantile]'s until its levels are drawn.
func NewImplicit(cells risk.Cells, kappa float64) *Implicit {
	return &Implicit{newQuantile(cells, kappa)}
}

// Levels holds the level that the network is to be asked for, for each output.
func (h *Implicit) Levels() []float32 { return h.levels }

// Draw moves each level to a uniformly random place in its cell, so that the atoms are a
// stratified sample of the distribution. A head that draws is not safe for concurrent use.
func (h *Implicit) Draw(rng *rand.Rand) {
	for i, middle := range h.cells.Levels {
		h.levels[i] = float32(middle + (rng.Float64()-0.5)*h.cells.Widths[i])
	}
}

// Encode gives the quantiles at the levels last drawn.
func (h *Implicit) Encode(out []float32, d risk.Distribution) {
	for i, level := range h.levels {
		out[i] = float32(d.Quantile(float64(level)))
	}
}
