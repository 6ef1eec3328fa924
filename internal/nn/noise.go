package nn

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
)

// SampleNoise draws the noise that later passes on w add to a noisy network.
// A workspace without noise evaluates the mean network, and a plain network
// draws nothing.
//
// The noise is factorised Gaussian: a layer draws one factor for each input and
// output, and a weight becomes mean + spread·(input's factor)·(output's factor).
func (m *MLP) SampleNoise(w *Workspace, rng *rand.Rand) {
	if m.config.Noise <= 0 {
		return
	}
	w.noise = flat.Resized(w.noise, m.numMeans)
	for i := range m.depth() {
		noise := m.layer(w.noise, i)
		for o := range noise.Biases {
			noise.Biases[o] = noiseFactor(rng)
		}
		for in := range noise.In {
			f32.Affine(noise.Weights[in*noise.Out:][:noise.Out], noise.Biases, noiseFactor(rng), 0)
		}
	}
}

// noiseFactor returns sign(z)·√|z| for a standard normal z.
func noiseFactor(rng *rand.Rand) float32 {
	z := rng.NormFloat64()
	return float32(math.Copysign(math.Sqrt(math.Abs(z)), z))
}

// perturb runs at every Forward, because the parameters may have been trained
// since the noise was drawn.
func (m *MLP) perturb(w *Workspace) {
	if len(w.noise) > 0 {
		w.perturbed = append(w.perturbed[:0], m.Params[:m.numMeans]...)
		f32.AddProduct(w.perturbed, m.Params[m.numMeans:], w.noise)
	}
}

// effective returns the weights and biases that passes on w use.
func (m *MLP) effective(w *Workspace) []float32 {
	if len(w.noise) > 0 {
		return w.perturbed
	}
	return m.Params
}

// spreadGradient derives the spreads' gradients from the means'.
func (m *MLP) spreadGradient(w *Workspace) {
	means, spreads := m.Grads[:m.numMeans], m.Grads[m.numMeans:]
	clear(spreads)
	if len(w.noise) > 0 {
		f32.AddProduct(spreads, means, w.noise)
	}
}
