package classic

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/env"
)

// state holds a task's variables in Gymnasium's order. Small tasks leave the last ones at zero.
type state [4]float64

// task turns the pure functions of a physical system into an Env with a time limit.
type task struct {
	spec    env.Spec
	limit   int
	start   func(*rand.Rand) state
	advance func(state, env.Action) (next state, reward float64, terminated bool)
	observe func(dst []float32, s state) []float32

	state       state
	steps       int
	observation []float32
}

func (t *task) Spec() env.Spec { return t.spec }

func (t *task) Reset(rng *rand.Rand) []float32 {
	t.state, t.steps = t.start(rng), 0
	return t.look()
}

func (t *task) Step(action env.Action) env.Step {
	next, reward, terminated := t.advance(t.state, action)
	t.state = next
	t.steps++
	return env.Step{Observation: t.look(), Reward: reward, Terminated: terminated, Truncated: t.steps >= t.limit}
}

func (t *task) look() []float32 {
	t.observation = t.observe(t.observation[:0], t.state)
	return t.observation
}

// appendRounded appends the values as float32.
func appendRounded(dst []float32, values ...float64) []float32 {
	for _, value := range values {
		dst = append(dst, float32(value))
	}
	return dst
}

// within draws uniformly between -bound and bound.
func within(rng *rand.Rand, bound float64) float64 { return bound * (2*rng.Float64() - 1) }

// nearRest draws every variable between -bound and bound.
func nearRest(bound float64) func(*rand.Rand) state {
	return func(rng *rand.Rand) (s state) {
		for i := range s {
			s[i] = within(rng, bound)
		}
		return s
	}
}

func clip(value, bound float64) float64 { return max(-bound, min(bound, value)) }
