package nn

import (
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
)

// firing is the part of a hidden layer whose units fired for some row of a batch. No gradient
// passes through the others, which in a trained network are often a third of a deeper layer.
type firing struct {
	units                                  f32.Columns
	totals, dy, weights, dWeights, dBiases []float32
}

// leastFiringRows is the smallest batch that repays gathering the weights.
const leastFiringRows = 32

// findFiring reports whether some units of layer i are worth leaving out.
func (m *MLP) findFiring(w *Workspace, i int) bool {
	if i == 0 || i == m.depth()-1 || w.rows < leastFiringRows {
		return false
	}
	f := &w.firing
	f.totals = flat.Resized(f.totals, m.config.Sizes[i+1])
	w.multiplier.SumRows(f.totals, w.activations[i+1]) // No output is negative, so none can cancel.
	return f.units.ChooseNonzero(f.totals)
}

// backwardFiring is [Workspace.backwardLayer] for the units found. It gives the same numbers.
func (w *Workspace) backwardFiring(layer, grad Layer, x, dy, dx []float32) {
	f := &w.firing
	f.dy, f.weights = f.units.Gather(f.dy, dy), f.units.Gather(f.weights, layer.Weights)
	f.dWeights, f.dBiases = f.units.Room(f.dWeights, layer.In), f.units.Room(f.dBiases, 1)
	w.backwardLayer(Layer{In: layer.In, Out: f.units.Len, Weights: f.weights}, Layer{Weights: f.dWeights, Biases: f.dBiases}, x, f.dy, dx)
	f.units.Scatter(grad.Weights, f.dWeights)
	f.units.Scatter(grad.Biases, f.dBiases)
}
