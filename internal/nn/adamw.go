package nn

import (
	"math"

	"github.com/drl-trade/drl-trade/internal/f32"
)

// AdamW is Adam with decoupled weight decay. Its settings may change between
// steps. Steps, Mean and Square are its whole state: restoring them resumes
// training exactly.
type AdamW struct {
	Rate float64
	// Decay shrinks weights by the fraction Rate·Decay a step. It spares
	// biases and the spreads of noisy layers.
	Decay                 float64
	Beta1, Beta2, Epsilon float64

	Steps        int
	Mean, Square []float32 // moving averages of the gradients and their squares
}

// NewAdamW returns an optimiser for m with the usual betas and epsilon.
func NewAdamW(m *MLP, rate, decay float64) *AdamW {
	return &AdamW{
		Rate: rate, Decay: decay, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8,
		Mean:   make([]float32, len(m.Params)),
		Square: make([]float32, len(m.Params)),
	}
}

// Step moves m.Params against m.Grads.
func (o *AdamW) Step(m *MLP) {
	o.Steps++
	meanBias := 1 - math.Pow(o.Beta1, float64(o.Steps))
	rootBias := math.Sqrt(1 - math.Pow(o.Beta2, float64(o.Steps)))
	step := f32.AdamStep{
		MeanGain:   float32(1 - o.Beta1),
		SquareGain: float32(1 - o.Beta2),
		Rate:       float32(o.Rate * rootBias / meanBias),
		Epsilon:    float32(o.Epsilon * rootBias),
		Keep:       float32(max(1-o.Rate*o.Decay, 0)),
	}
	n := m.numWeights
	step.Apply(m.Params[:n], m.Grads[:n], o.Mean[:n], o.Square[:n])
	step.Keep = 1
	step.Apply(m.Params[n:], m.Grads[n:], o.Mean[n:], o.Square[n:])
}

// ClipGradients scales m.Grads down to the Euclidean norm maxNorm, if that is
// positive, and returns the norm they had. When the result is NaN or infinite
// the gradients are useless, and a Step would ruin the parameters.
func (m *MLP) ClipGradients(maxNorm float64) float64 {
	norm := math.Sqrt(float64(f32.Dot(m.Grads, m.Grads)))
	if scale := maxNorm / (norm + 1e-6); 0 < scale && scale < 1 {
		f32.Affine(m.Grads, m.Grads, float32(scale), 0)
	}
	return norm
}
