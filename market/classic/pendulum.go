package classic

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/env"
)

const pendulumTorque = 2

// Pendulum is Pendulum-v1: swing a pendulum up and hold it there, with a torque
// between -2 and 2. Angle, speed and effort all cost, for 200 steps.
func Pendulum() env.Env {
	return &task{
		spec:    env.Spec{Features: 3, Low: []float64{-pendulumTorque}, High: []float64{pendulumTorque}},
		limit:   200,
		start:   func(rng *rand.Rand) state { return state{within(rng, math.Pi), within(rng, 1)} },
		advance: swingPendulum,
		observe: func(dst []float32, s state) []float32 {
			return appendRounded(dst, math.Cos(s[0]), math.Sin(s[0]), s[1])
		},
	}
}

func swingPendulum(s state, action env.Action) (state, float64, bool) {
	const (
		gravity = 10
		dt      = 0.05
		topSpin = 8
	)
	angle, spin := s[0], s[1]
	torque := clip(action.Controls[0], pendulumTorque)
	tilt := wrap(angle)
	cost := tilt*tilt + 0.1*spin*spin + 0.001*torque*torque

	spin = clip(spin+dt*(1.5*gravity*math.Sin(angle)+3*torque), topSpin)
	return state{angle + dt*spin, spin}, -cost, false
}

// wrap brings an angle to between -π and π.
func wrap(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }
