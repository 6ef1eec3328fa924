package env

import "math/rand/v2"

// Sample draws uniformly from the actions that the Spec allows.
func (s Spec) Sample(rng *rand.Rand) Action {
	if !s.Continuous() {
		return Action{Index: rng.IntN(s.Actions)}
	}
	controls := make([]float64, len(s.Low))
	for i, low := range s.Low {
		controls[i] = low + (s.High[i]-low)*rng.Float64()
	}
	return Action{Controls: controls}
}
