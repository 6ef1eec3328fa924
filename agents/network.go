package agents

import (
	"slices"

	"github.com/drl-trade/drl-trade/internal/nn"
)

// Network is what training leaves. It never changes, and is safe for concurrent use.
type Network struct {
	settings Settings
	problem  Problem
	// parts follow the layouts of the settings' family.
	parts []*nn.MLP
}

// Settings returns those that the network was trained with.
func (n *Network) Settings() Settings { return n.settings.clone() }

// Problem returns what the network was trained for.
func (n *Network) Problem() Problem {
	p := n.problem
	p.Low, p.High = slices.Clone(p.Low), slices.Clone(p.High)
	return p
}

// HasOutcome reports whether the network forecasts the distribution of the next bar.
func (n *Network) HasOutcome() bool { return n.problem.Market && n.settings.Head != HeadScalar }

// frozen copies a network that is being trained, without the noise that only training uses.
func (n *Network) frozen() *Network {
	kept := &Network{settings: n.Settings(), problem: n.Problem()}
	for _, part := range n.parts {
		kept.parts = append(kept.parts, nn.New(nn.Config{Sizes: part.Config().Sizes}, nil))
	}
	kept.copyWeights(n)
	return kept
}

func (n *Network) copyWeights(from *Network) {
	for i, part := range from.parts {
		for j, layer := range n.parts[i].Layers() {
			copy(layer.Weights, part.Layers()[j].Weights)
			copy(layer.Biases, part.Layers()[j].Biases)
		}
	}
}
