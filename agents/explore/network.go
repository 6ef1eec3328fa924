package explore

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/internal/nn"
)

// The networks that explorers keep are small and seldom updated, to cost less than the learner does.
const (
	hiddenUnits  = 64
	batchRows    = 32
	updateEvery  = 2
	learningRate = 1e-3
	clipNorm     = 10
	weightStream = 0x6578706c
)

// network is an MLP with its optimiser.
type network struct {
	mlp       *nn.MLP
	optimiser *nn.AdamW
	updates   int64
	work      nn.Workspace
	gradient  []float32
}

func newNetwork(inputs, outputs int, seed uint64) *network {
	mlp := nn.New(nn.Config{Sizes: []int{inputs, hiddenUnits, hiddenUnits, outputs}}, rand.New(rand.NewPCG(seed, weightStream)))
	return &network{mlp: mlp, optimiser: nn.NewAdamW(mlp, learningRate, 0), gradient: make([]float32, batchRows*outputs)}
}

func (n *network) state() saved {
	return saved{n.mlp.Params, n.optimiser.Mean, n.optimiser.Square, &n.updates}
}

// predict gives outputs that are valid until the network's next use.
func (n *network) predict(inputs []float32) []float32 { return n.mlp.Forward(&n.work, inputs) }

// update takes one step on a batch. slope writes the gradient of one row's loss over zeros.
func (n *network) update(inputs []float32, slope func(row int, gradient, outputs []float32)) {
	outputs, width := n.predict(inputs), n.mlp.Outputs()
	clear(n.gradient)
	for row := range batchRows {
		slope(row, n.gradient[row*width:][:width], outputs[row*width:][:width])
	}
	n.mlp.Backward(&n.work, n.gradient, nil)
	if norm := n.mlp.ClipGradients(clipNorm * batchRows); norm < math.Inf(1) {
		n.optimiser.Steps = int(n.updates)
		n.optimiser.Step(n.mlp)
		n.updates++
	}
}
