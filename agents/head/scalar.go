package head

import "github.com/drl-trade/drl-trade/risk"

type scalar struct{ kappa float32 }

// NewScalar returns the head of DQN, which knows the mean alone.
//
// With u the target's mean less the output, its loss is u²/2 up to |u| = kappa
// and linear beyond. A kappa of 0 keeps it quadratic, and so unbiased on skewed returns.
func NewScalar(kappa float64) Head { return scalar{float32(kappa)} }

func (scalar) Size() int { return 1 }

func (scalar) Mean(out []float32) float32 { return out[0] }

func (scalar) MeanGradient(grad, _ []float32) { grad[0] = 1 }

func (scalar) Atoms(dst *Atoms, out []float32) {
	dst.Values, dst.Probs = append(dst.Values[:0], out[0]), append(dst.Probs[:0], 1)
}

func (scalar) Decode(dst *risk.Distribution, out []float32) {
	dst.Values, dst.Probs = convert(dst.Values, out), append(dst.Probs[:0], 1)
}

func (scalar) Encode(out []float32, d risk.Distribution) { out[0] = float32(d.Mean()) }

func (h scalar) Loss(grad, out []float32, target Atoms) float32 {
	miss := -out[0]
	for i, value := range target.Values {
		miss += target.Probs[i] * value
	}
	slope := miss
	if h.kappa > 0 {
		slope = min(max(miss, -h.kappa), h.kappa)
	}
	grad[0] = -slope
	return slope * (miss - slope/2)
}
