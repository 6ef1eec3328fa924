package nn

import (
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
)

// Blocks picks out some outputs of a batch, such as those of the action that each
// row took. A row's first outputs are taken as blocks of one size, end to end.
type Blocks struct {
	Size int
	// Rows lists, for each block, the rows that want it.
	Rows [][]int
}

// Clear leaves no block wanted.
func (b Blocks) Clear() {
	for block, rows := range b.Rows {
		b.Rows[block] = rows[:0]
	}
}

// Add wants a block of a row. Rows must be added in order, and may repeat.
func (b Blocks) Add(row, block int) {
	if rows := b.Rows[block]; len(rows) == 0 || rows[len(rows)-1] != row {
		b.Rows[block] = append(rows, row)
	}
}

// blockScratch holds the inputs and outputs of one block, for the rows that want it.
type blockScratch struct {
	x, y, averaged []float32
}

// ForwardBlocks computes some outputs of w's last [MLP.ForwardHidden], to the same bits as Forward.
func (m *MLP) ForwardBlocks(w *Workspace, wanted Blocks) {
	layer, hidden := m.last(w)
	out := w.activations[m.depth()]
	for block, rows := range wanted.Rows {
		weights, biases, shape := layer.block(block, wanted.Size, len(rows))
		w.x, w.y = gather(w.x, hidden, rows, layer.In, layer.In), flat.Resized(w.y, len(rows)*wanted.Size)
		w.multiplier.Forward(w.y, w.x, weights, biases, shape, false)
		for i, row := range rows {
			copy(out[row*layer.Out+block*wanted.Size:], flat.Row(w.y, i, wanted.Size))
		}
	}
}

// BackwardBlocks is Backward where each row has a gradient by just one block, and reads no other part of dOut.
// The blocks must make up all the outputs of a network with a hidden layer.
func (m *MLP) BackwardBlocks(w *Workspace, dOut []float32, taken Blocks) {
	top := m.depth() - 1
	layer, hidden := m.last(w)
	dHidden := flat.Resized(w.deltas[top%2], len(hidden))
	for block, rows := range taken.Rows {
		w.x, w.y = gather(w.x, hidden, rows, layer.In, layer.In), gather(w.y, dOut[block*taken.Size:], rows, layer.Out, taken.Size)
		dWeights, dBiases, shape := m.layer(m.Grads, top).block(block, taken.Size, len(rows))
		w.multiplier.ParamGradient(dWeights, dBiases, w.x, w.y, shape)
		weights, _, _ := layer.block(block, taken.Size, len(rows))
		w.multiplier.InputGradient(w.x, w.y, weights, shape)
		for i, row := range rows {
			copy(dHidden[row*layer.In:], flat.Row(w.x, i, layer.In))
		}
	}
	f32.Gate(dHidden, hidden)
	w.deltas[top%2] = dHidden
	m.backward(w, top-1, dHidden, nil, m.Grads)
	m.spreadGradient(w)
}

// BlockAverages writes to dst, for each row of w's last [MLP.ForwardHidden], the weighted sum
// of each of its first blocks. It averages the layer's weights, and so computes no output.
func (m *MLP) BlockAverages(w *Workspace, dst, shares []float32) {
	layer, hidden := m.last(w)
	blocks := len(dst) / w.rows
	w.averaged = flat.Resized(w.averaged, (layer.In+1)*blocks)
	weights, biases := w.averaged[:layer.In*blocks], w.averaged[layer.In*blocks:]
	for block := range blocks {
		for in := range layer.In {
			weights[in*blocks+block] = f32.Dot(shares, flat.Row(layer.Weights[in*layer.Out:], block, len(shares)))
		}
		biases[block] = f32.Dot(shares, flat.Row(layer.Biases, block, len(shares)))
	}
	w.multiplier.Forward(dst, hidden, weights, biases, f32.Shape{Rows: w.rows, In: layer.In, Out: blocks}, false)
}

// block returns the part of a layer that gives one block of outputs.
func (l Layer) block(block, size, rows int) (weights, biases []float32, shape f32.Shape) {
	shape = f32.Shape{Rows: rows, In: l.In, Out: size, Gap: l.Out - size}
	return l.Weights[block*size:][:l.In*l.Out-shape.Gap], flat.Row(l.Biases, block, size), shape
}

// gather overwrites dst with the first columns of some rows of a matrix.
func gather(dst, matrix []float32, rows []int, stride, columns int) []float32 {
	dst = flat.Resized(dst, len(rows)*columns)
	for i, row := range rows {
		copy(flat.Row(dst, i, columns), matrix[row*stride:])
	}
	return dst
}
