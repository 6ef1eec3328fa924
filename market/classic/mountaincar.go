package classic

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/env"
)

// The box within which MountainCar's position and speed stay.
const (
	MountainCarLeft     = -1.2
	MountainCarRight    = 0.6
	MountainCarTopSpeed = 0.07
)

// MountainCar is MountainCar-v0: drive left (0), coast (1) or drive right (2)
// to rock a weak car out of a valley. Every step costs 1, for at most 200 steps.
func MountainCar() env.Env {
	return &task{
		spec:    env.Spec{Features: 2, Actions: 3},
		limit:   200,
		start:   func(rng *rand.Rand) state { return state{-0.5 + within(rng, 0.1)} },
		advance: driveCar,
		observe: func(dst []float32, s state) []float32 { return appendRounded(dst, s[:2]...) },
	}
}

func driveCar(s state, action env.Action) (state, float64, bool) {
	const (
		engine  = 0.001
		gravity = 0.0025
		goal    = 0.5
	)
	speed := clip(s[1]+engine*float64(action.Index-1)-gravity*math.Cos(3*s[0]), MountainCarTopSpeed)
	position := max(MountainCarLeft, min(MountainCarRight, s[0]+speed))
	if position == MountainCarLeft {
		speed = max(0, speed)
	}
	return state{position, speed}, -1, position >= goal && speed >= 0
}
