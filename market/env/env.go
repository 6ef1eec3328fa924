// Package env is the contract between learners and the worlds they act in.
// It knows nothing of trading and imports nothing of ours.
package env

import "math/rand/v2"

// Env is an episodic decision problem. It is not safe for concurrent use.
//
// An observation belongs to the Env and is valid until its next call.
type Env interface {
	Spec() Spec
	// Reset starts an episode, which draws all of its randomness from rng.
	Reset(rng *rand.Rand) []float32
	// Step advances the episode. Once it has ended, Reset must come first.
	Step(Action) Step
}

// Fallible is an Env that can break, as one in another program can. Once it has,
// its observations and rewards mean nothing, and every step ends the episode.
type Fallible interface {
	Err() error
}

// Err reports why an Env broke, if it is [Fallible] and has.
func Err(e Env) error {
	if fallible, ok := e.(Fallible); ok {
		return fallible.Err()
	}
	return nil
}

// Spec gives the sizes of what an Env shows and accepts.
type Spec struct {
	// Features is the length of an observation.
	Features int
	// Actions counts the discrete actions. It is 0 where control is continuous.
	Actions int
	// Low and High bound each continuous control.
	Low, High []float64
}

// Continuous reports whether the Env takes controls rather than an index.
func (s Spec) Continuous() bool { return s.Actions == 0 }

// Action is an index for a discrete Env, or controls for a continuous one.
type Action struct {
	Index    int
	Controls []float64
}

// Step is what an action led to.
type Step struct {
	Observation []float32
	Reward      float64
	// Terminated means that nothing follows: the future is worth zero.
	Terminated bool
	// Truncated means that we stopped watching: the future keeps its worth.
	Truncated bool
}

// Done reports whether the episode is over, for either reason.
func (s Step) Done() bool { return s.Terminated || s.Truncated }
