package replay

import (
	"math"
	"math/rand/v2"
)

// leastError gives every transition some chance of being drawn again.
const leastError = 1e-4

// priorities is proportional prioritisation (Schaul et al., 2016).
type priorities struct {
	tree              sumTree
	exponent, highest float64
}

func newPriorities(capacity int, exponent float64) *priorities {
	return &priorities{tree: newSumTree(capacity), exponent: exponent, highest: 1}
}

// admit gives a new transition the highest priority so far, so that it is soon seen.
func (p *priorities) admit(slot int) { p.tree.set(slot, p.highest) }

func (p *priorities) update(slots []int, errors []float32) {
	for i, slot := range slots {
		priority := math.Pow(max(float64(errors[i]), leastError), p.exponent)
		p.highest = max(p.highest, priority)
		p.tree.set(slot, priority)
	}
}

// draw takes one slot from each equal share of the total priority. The rarest gets weight 1.
func (p *priorities) draw(slots []int, weights []float32, correction float64, rng *rand.Rand) {
	share, lowest := p.tree.total()/float64(len(slots)), math.Inf(1)
	for i := range slots {
		slots[i] = p.tree.find((float64(i) + rng.Float64()) * share)
		lowest = min(lowest, p.tree.at(slots[i]))
	}
	for i, slot := range slots {
		weights[i] = float32(math.Exp(correction * math.Log(lowest/p.tree.at(slot))))
	}
}

// sumTree holds a weight for each slot in its second half. Node i is the sum of nodes 2i and 2i+1.
type sumTree []float64

func newSumTree(slots int) sumTree { return make(sumTree, 2*slots) }

func (t sumTree) leaves() []float64 { return t[len(t)/2:] }

func (t sumTree) total() float64 { return t[1] }

func (t sumTree) at(slot int) float64 { return t.leaves()[slot] }

// set adds the sums up afresh: adjusting them would gather rounding errors.
func (t sumTree) set(slot int, weight float64) {
	node := len(t)/2 + slot
	t[node] = weight
	for node /= 2; node > 0; node /= 2 {
		t[node] = t[2*node] + t[2*node+1]
	}
}

// find returns the slot that covers mass, and never one without weight.
func (t sumTree) find(mass float64) int {
	node := 1
	for node < len(t)/2 {
		node *= 2
		if mass >= t[node] && t[node+1] > 0 {
			mass -= t[node]
			node++
		}
	}
	return node - len(t)/2
}
