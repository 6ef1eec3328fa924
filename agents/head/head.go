// Package head turns a network's outputs into distributions, and distributions
// into losses. Scalar, quantile, implicit, categorical and expectile heads share
// one contract, so a learner writes its Bellman target once.
//
// It may import risk and the numeric kernels.
package head

import (
	"math"

	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

// MaxSize is the most outputs that a head may have.
const MaxSize = 256

// Head gives meaning to Size outputs of a network. A Head is immutable and safe
// for concurrent use. It allocates only to grow a destination.
type Head interface {
	// Size counts the outputs that describe one distribution.
	Size() int
	// Mean is the expected value that out describes.
	Mean(out []float32) float32
	// MeanGradient overwrites grad with the derivative of Mean by out.
	MeanGradient(grad, out []float32)
	// Atoms writes what out describes to dst, reusing its slices.
	Atoms(dst *Atoms, out []float32)
	// Decode is Atoms in order and at full precision, for risk measures.
	Decode(dst *risk.Distribution, out []float32)
	// Encode overwrites out with the outputs that best describe d.
	Encode(out []float32, d risk.Distribution)
	// Loss measures out against target, and overwrites grad with its derivative by out.
	Loss(grad, out []float32, target Atoms) float32
}

// Atoms is a distribution as the Bellman target carries it: in the network's
// precision and in any order, so that an update neither sorts nor converts.
type Atoms struct{ Values, Probs []float32 }

func (a *Atoms) set(values, probs []float32) {
	a.Values = append(a.Values[:0], values...)
	a.Probs = append(a.Probs[:0], probs...)
}

type float interface{ float32 | float64 }

// convert overwrites dst with values in another precision.
func convert[To, From float](dst []To, values []From) []To {
	dst = dst[:0]
	for _, value := range values {
		dst = append(dst, To(value))
	}
	return dst
}

// Linear is a head whose mean is a weighted sum of its outputs.
type Linear interface {
	// Shares holds the weight of each output.
	Shares() []float32
}

// WeightedLoss returns a head's loss, and leaves its gradient times weight in grad.
// Unless the loss is wanted it may return 0, which saves a quantile head half its time.
func WeightedLoss(h Head, grad, out []float32, target Atoms, weight float32, wanted bool) float32 {
	if h, ok := h.(quickGradient); ok && !wanted {
		h.gradient(grad, out, target, weight)
		return 0
	}
	loss := h.Loss(grad, out, target)
	f32.Affine(grad, grad, weight, 0)
	return loss
}

// quickGradient is a head that finds its gradient, times a weight, sooner without its loss.
type quickGradient interface {
	gradient(grad, out []float32, target Atoms, weight float32)
}

// Cells divides the probabilities from 0 to 1 among a head's outputs.
type Cells struct {
	// Levels holds the middle of each cell, in ascending order.
	Levels []float64
	// Widths holds the probability of each cell.
	Widths []float64
}

// Even returns n cells of one width.
func Even(n int) Cells {
	return cellsBetween(n, func(share float64) float64 { return share })
}

// Tailed returns n cells that narrow toward both tails, with edges at
// sin²(πi/2n). Forty of them reach a level of 0.08%, where even ones stop at 1.25%.
func Tailed(n int) Cells {
	return cellsBetween(n, func(share float64) float64 { return (1 - math.Cos(math.Pi*share)) / 2 })
}

func cellsBetween(n int, edge func(share float64) float64) Cells {
	cells := Cells{Levels: make([]float64, n), Widths: make([]float64, n)}
	for i := range n {
		low, high := edge(float64(i)/float64(n)), edge(float64(i+1)/float64(n))
		cells.Levels[i], cells.Widths[i] = (low+high)/2, high-low
	}
	return cells
}
