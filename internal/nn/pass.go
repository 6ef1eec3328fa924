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
	firing      firing
	averaged    []float32 // the output layer of BlockAverages
}

// Forward returns the outputs for any number of input rows. They belong to w
// until its next Forward, and the caller may change them. A row's outputs have
// the same bits wherever it stands in whatever batch.
//
// Forward only reads m. The input must stay unchanged until Backward.
func (m *MLP) Forward(w *Workspace, x []float32) []float32 {
	y := m.ForwardHidden(w, x)
	layer, hidden := m.last(w)
	w.multiplier.Forward(y, hidden, layer.Weights, layer.Biases, w.shape(layer), false)
	return y
}

// ForwardHidden is Forward short of the output layer. It returns room for the
// outputs, of which [MLP.ForwardBlocks] computes those that are wanted.
func (m *MLP) ForwardHidden(w *Workspace, x []float32) []float32 {
	w.rows = len(x) / m.Inputs()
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
	return x
}

// last returns the output layer, and its inputs in w's last pass.
func (m *MLP) last(w *Workspace) (layer Layer, hidden []float32) {
	return m.layer(m.effective(w), m.depth()-1), w.activations[m.depth()-1]
}

// Backward takes the loss's gradient by the outputs of w's last Forward, and
// overwrites m.Grads. Unless dIn is nil, it receives the gradient by the inputs.
func (m *MLP) Backward(w *Workspace, dOut, dIn []float32) {
	m.backward(w, m.depth()-1, dOut, dIn, m.Grads)
	m.spreadGradient(w)
}

// InputGradient is Backward without the parameters' gradients, for an actor
// that learns through its critic. It only reads m.
func (m *MLP) InputGradient(w *Workspace, dOut, dIn []float32) {
	m.backward(w, m.depth()-1, dOut, dIn, nil)
}

// backward starts from the gradient by the outputs of layer top.
func (m *MLP) backward(w *Workspace, top int, dy, dIn, grads []float32) {
	for i := top; i >= 0; i-- {
		layer, x, dx := m.layer(m.effective(w), i), w.activations[i], dIn
		if i > 0 {
			w.deltas[i%2] = flat.Resized(w.deltas[i%2], len(x))
			dx = w.deltas[i%2]
		}
		switch {
		case grads == nil:
			w.multiplier.InputGradient(dx, dy, layer.Weights, w.shape(layer))
		case m.findFiring(w, i):
			w.backwardFiring(layer, m.layer(grads, i), x, dy, dx)
		default:
			w.backwardLayer(layer, m.layer(grads, i), x, dy, dx)
		}
		if dy = dx; i > 0 {
			f32.Gate(dx, x)
		}
	}
}

// backwardLayer overwrites grad, and dx unless it is nil.
func (w *Workspace) backwardLayer(layer, grad Layer, x, dy, dx []float32) {
	w.multiplier.ParamGradient(grad.Weights, grad.Biases, x, dy, w.shape(layer))
	if dx != nil {
		w.multiplier.InputGradient(dx, dy, layer.Weights, w.shape(layer))
	}
}

func (w *Workspace) shape(l Layer) f32.Shape {
	return f32.Shape{Rows: w.rows, In: l.In, Out: l.Out}
}
