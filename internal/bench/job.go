//go:build unix

package main

// job is what a contestant is asked to train: one update for each step of
// CartPole, or of Pendulum for DDPG, with two hidden layers.
type job struct {
	Agent       string  `json:"agent"`
	Width       int     `json:"width"`
	Batch       int     `json:"batch"`
	Quantiles   int     `json:"quantiles"`    // QR-DQN's
	Replay      int     `json:"replay"`       // transitions kept
	Warmup      int     `json:"warmup"`       // steps before the first update
	TargetEvery int     `json:"target_every"` // updates between moves of the target network
	TargetMix   float64 `json:"target_mix"`   // how far it moves; 1 is a copy
	Gamma       float64 `json:"gamma"`
	Rate        float64 `json:"rate"`
	Epsilon     float64 `json:"epsilon"`   // chance of a random action, or DDPG's noise
	ClipNorm    float64 `json:"clip_norm"` // 0 is off
	Seconds     float64 `json:"seconds"`   // CPU time to measure for
}

func newJob(agent string, width int, seconds float64) job {
	j := job{
		Agent: agent, Width: width, Batch: 64, Quantiles: 51, Replay: 50_000, Warmup: 1000,
		TargetEvery: 250, TargetMix: 1, Gamma: 0.99, Rate: 5e-4, Epsilon: 0.05, ClipNorm: 10,
		Seconds: seconds,
	}
	if agent == "ddpg" {
		j.TargetEvery, j.TargetMix, j.ClipNorm = 1, 0.005, 0
	}
	return j
}
