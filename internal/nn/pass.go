package nn

import (
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
)

// Workspace holds what a forward pass leaves for the backward pass. Its zero
// value is ready. Use one for each goroutine, and for each batch whose results
// must stay alive.
type Workspace struct {
	rows        int
	activations [][]float32  // the caller's input, then each layer's output
	deltas      [2][]float32 // gradients by the hidden layers, used in turn
	noise       []float32    // a draw for each weight and bias, or empty
	perturbed   []float32    // the weights and biases with that noise
	multiplier  f32.Multiplier
	pruning     pruning
}

// Forward returns the outputs for any number of input rows. They belong to w
// until its next Forward, and the caller may change them. A row's outputs have
// the same bits wherever it stands in whatever batch.
//
// Forward only reads m. The input must stay unchanged until Backward.
func (m *MLP) Forward(w *Workspace, x []float32) []float32 {
	y := m.ForwardHidden(w, x)
	layer, hidden := m.at(w, m.depth()-1)
	w.multiplier.Forward(y, hidden, layer.Weights, layer.Biases, w.shape(layer), false)
	return y
}

// ForwardHidden is Forward short of the output layer. It returns room for the
// outputs, of which [MLP.ForwardBlocks] computes those that are wanted.
func (m *MLP) ForwardHidden(w *Workspace, x []float32) []float32 {
	w.rows, w.pruning.tried, w.pruning.on = len(x)/m.Inputs(), false, false
	w.activations = flat.Resized(w.activations, m.depth()+1)
	w.activations[0] = x
	m.perturb(w)
	for i := range m.depth() {
		layer := m.layer(m.effective(w), i)
		y := flat.Resized(w.activations[i+1], w.rows*layer.Out)
		if i+1 < m.depth() {
			w.multiplier.Forward(y, x, layer.Weights, layer.Biases, w.shape(layer), true)
		}
		w.activations[i+1], x = y, y
	}
	if m.Outputs() >= leastPrunedOutputs {
		m.prune(w)
	}
	return x
}

// Backward takes the loss's gradient by the outputs of w's last Forward, and
// overwrites m.Grads. Unless dIn is nil, it receives the gradient by the inputs.
func (m *MLP) Backward(w *Workspace, dOut, dIn []float32) {
	m.prune(w)
	m.pruneBackward(w)
	m.backward(w, m.depth()-1, dOut, dIn, true)
	m.restoreGradients(w)
}

// InputGradient is Backward without the parameters' gradients, for an actor
// that learns through its critic. It only reads m.
func (m *MLP) InputGradient(w *Workspace, dOut, dIn []float32) {
	m.prune(w)
	m.pruneBackward(w)
	m.backward(w, m.depth()-1, dOut, dIn, false)
}

// backward starts from the gradient by the outputs of layer top.
func (m *MLP) backward(w *Workspace, top int, dy, dIn []float32, byParams bool) {
	for i := top; i >= 0; i-- {
		layer, x := m.at(w, i)
		if byParams {
			grad := m.gradientAt(w, i)
			w.multiplier.ParamGradient(grad.Weights, grad.Biases, x, dy, w.shape(layer))
		}
		if i > 0 {
			dx := w.delta(i, len(x))
			w.multiplier.InputGradient(dx, dy, layer.Weights, w.shape(layer))
			f32.Gate(dx, x)
			dy = dx
		} else if dIn != nil {
			w.multiplier.InputGradient(dIn, dy, layer.Weights, w.shape(layer))
		}
	}
}

// delta returns room for n gradients by the inputs of layer i.
func (w *Workspace) delta(i, n int) []float32 {
	w.deltas[i%2] = flat.Resized(w.deltas[i%2], len(w.activations[i]))
	return w.deltas[i%2][:n]
}

func (w *Workspace) shape(l Layer) f32.Shape {
	return f32.Shape{Rows: w.rows, In: l.In, Out: l.Out}
}
