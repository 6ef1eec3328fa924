// Package nn is a float32 multilayer perceptron with its optimiser.
//
// Parameters and gradients are each one flat slice, and activations live in a
// separate Workspace, so many goroutines can read one network. Once a
// workspace has seen its largest batch, nothing here allocates. Of our
// packages it imports only internal/f32 and internal/flat.
package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/drl-trade/drl-trade/internal/f32"
)

// Config describes a network.
type Config struct {
	// Sizes lists the inputs, each hidden layer and the outputs. Hidden layers
	// end in a ReLU, and the output layer is linear.
	Sizes []int
	// Noise above zero makes every layer noisy, with spreads that start at
	// Noise/√inputs. See [MLP.SampleNoise].
	Noise float32
}

// NumParams returns the length of the network's Params.
func (c Config) NumParams() int {
	weights, biases := c.count()
	if c.Noise > 0 {
		return 2 * (weights + biases)
	}
	return weights + biases
}

func (c Config) count() (weights, biases int) {
	for i := 1; i < len(c.Sizes); i++ {
		weights += c.Sizes[i-1] * c.Sizes[i]
		biases += c.Sizes[i]
	}
	return weights, biases
}

// Layer is a view of one layer's share of a flat slice.
type Layer struct {
	In, Out int
	Weights []float32 // from input i to output o at [i*Out+o]
	Biases  []float32
}

// MLP is a fully connected ReLU network.
type MLP struct {
	// Params holds each layer's weights, then each layer's biases, and in a
	// noisy network then the spread of each of those. Model files store it in
	// this order.
	Params []float32
	// Grads is laid out as Params, and is overwritten by Backward.
	Grads []float32

	config     Config
	numWeights int
	numMeans   int // weights and biases
}

// New returns a network whose weights and biases are drawn uniformly from
// ±1/√inputs, or are zero if rng is nil. It panics unless there are at least
// two sizes and all are positive.
func New(c Config, rng *rand.Rand) *MLP {
	if len(c.Sizes) < 2 || slices.Min(c.Sizes) < 1 {
		panic(fmt.Sprintf("nn: no network has the sizes %v", c.Sizes))
	}
	c.Sizes = slices.Clone(c.Sizes)
	weights, biases := c.count()
	m := &MLP{
		Params:     make([]float32, c.NumParams()),
		Grads:      make([]float32, c.NumParams()),
		config:     c,
		numWeights: weights,
		numMeans:   weights + biases,
	}
	if rng != nil {
		m.initialise(rng)
	}
	return m
}

func (m *MLP) initialise(rng *rand.Rand) {
	for i, layer := range m.Layers() {
		bound := float32(1 / math.Sqrt(float64(layer.In)))
		layer.fill(func() float32 { return bound * (2*rng.Float32() - 1) })
		if m.config.Noise > 0 {
			m.layer(m.Params[m.numMeans:], i).fill(func() float32 { return bound * m.config.Noise })
		}
	}
}

func (l Layer) fill(next func() float32) {
	for i := range l.Weights {
		l.Weights[i] = next()
	}
	for i := range l.Biases {
		l.Biases[i] = next()
	}
}

// Clone returns an independent network with the same parameters.
func (m *MLP) Clone() *MLP {
	clone := New(m.config, nil)
	copy(clone.Params, m.Params)
	return clone
}

// Config returns the network's description.
func (m *MLP) Config() Config {
	return Config{Sizes: slices.Clone(m.config.Sizes), Noise: m.config.Noise}
}

// Inputs returns the length of an input row.
func (m *MLP) Inputs() int { return m.config.Sizes[0] }

// Outputs returns the length of an output row.
func (m *MLP) Outputs() int { return m.config.Sizes[m.depth()] }

// Layers returns views into Params, with the output layer last.
func (m *MLP) Layers() []Layer {
	layers := make([]Layer, m.depth())
	for i := range layers {
		layers[i] = m.layer(m.Params, i)
	}
	return layers
}

// Follow moves the parameters the fraction tau of the way to online's, which
// is Polyak averaging.
func (m *MLP) Follow(online *MLP, tau float32) {
	f32.Approach(m.Params, online.Params, tau)
}

func (m *MLP) depth() int { return len(m.config.Sizes) - 1 }

// layer returns the i-th layer's share of a slice that is laid out as Params.
func (m *MLP) layer(flat []float32, i int) Layer {
	in, out := m.config.Sizes[i], m.config.Sizes[i+1]
	weights, biases := Config{Sizes: m.config.Sizes[:i+1]}.count()
	return Layer{
		In:      in,
		Out:     out,
		Weights: flat[weights:][:in*out],
		Biases:  flat[m.numWeights+biases:][:out],
	}
}
