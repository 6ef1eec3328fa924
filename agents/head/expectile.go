package head

import (
	"math"

	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

type expectile struct {
	levels []float64
	// middle reads the mean, which is the expectile at one half, off the outputs.
	middle []float32
}

// NewExpectile returns the head of ER-DQN (Rowland et al., 2019): one expectile at
// the middle of each cell. The cells must be symmetric about one half.
// Expectiles are not outcomes, so it decodes to a distribution that has them.
//
// Its loss is Σᵢ E[|τᵢ − 1{u<0}|·u²], with u the target less output i.
func NewExpectile(cells risk.Cells) Head {
	n := len(cells.Levels)
	middle := make([]float32, n)
	middle[(n-1)/2] += 0.5
	middle[n/2] += 0.5
	return &expectile{levels: cells.Levels, middle: middle}
}

func (h *expectile) Size() int { return len(h.levels) }

func (h *expectile) Mean(out []float32) float32 { return f32.Dot(out, h.middle) }

func (h *expectile) Shares() []float32 { return h.middle }

func (h *expectile) MeanGradient(grad, _ []float32) { copy(grad, h.middle) }

func (h *expectile) Atoms(dst *Atoms, out []float32) {
	dst.Values, dst.Probs = impute(dst.Values, dst.Probs, out, h.levels, h.Mean(out))
}

func (h *expectile) Decode(dst *risk.Distribution, out []float32) {
	dst.Values, dst.Probs = impute(dst.Values, dst.Probs, out, h.levels, h.Mean(out))
}

func (h *expectile) Encode(out []float32, d risk.Distribution) {
	for i, level := range h.levels {
		out[i] = float32(expectileOf(d, level))
	}
}

// Loss writes the weight as 1/2 + (τ − 1/2)·sign(u), which needs no branch.
func (h *expectile) Loss(grad, out []float32, target Atoms) float32 {
	var loss float32
	probs := target.Probs[:len(target.Values)]
	for i, estimate := range out {
		var slope float32
		tilt := float32(h.levels[i] - 0.5)
		for j, value := range target.Values {
			miss := value - estimate
			pull := probs[j] * (miss/2 + tilt*abs(miss))
			slope += pull
			loss += pull * miss
		}
		grad[i] = -2 * slope
	}
	return loss
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// expectileOf is the mean of d with weight level above it and 1 − level below.
// It moves outcomes to the lower side until the next one lies above that mean.
func expectileOf(d risk.Distribution, level float64) float64 {
	sum, weight := level*d.Mean(), level
	for i, value := range d.Values {
		if value >= sum/weight {
			break
		}
		sum += (1 - 2*level) * d.Probs[i] * value
		weight += (1 - 2*level) * d.Probs[i]
	}
	return sum / weight
}
