package classic

import (
	"math"

	"github.com/drl-trade/drl-trade/market/env"
)

// Acrobot is Acrobot-v1: twist the joint of a hanging two-link arm by -1, 0 or
// +1 until its tip swings a link's length above the pivot. Every step before
// that costs 1, for at most 500 steps.
func Acrobot() env.Env {
	return &task{
		spec:    env.Spec{Features: 6, Actions: 3},
		limit:   500,
		start:   nearRest(0.1),
		advance: twistArm,
		observe: func(dst []float32, s state) []float32 {
			return appendRounded(dst, math.Cos(s[0]), math.Sin(s[0]), math.Cos(s[1]), math.Sin(s[1]), s[2], s[3])
		},
	}
}

// twistArm takes one fourth-order Runge-Kutta step.
func twistArm(s state, action env.Action) (state, float64, bool) {
	const dt = 0.2
	torque := float64(action.Index - 1)
	k1 := armRates(s, torque)
	k2 := armRates(s.moved(dt/2, k1), torque)
	k3 := armRates(s.moved(dt/2, k2), torque)
	k4 := armRates(s.moved(dt, k3), torque)
	s = s.moved(dt/6, k1.moved(2, k2).moved(2, k3).moved(1, k4))

	s = state{wrap(s[0]), wrap(s[1]), clip(s[2], 4*math.Pi), clip(s[3], 9*math.Pi)}
	if height := -math.Cos(s[0]) - math.Cos(s[0]+s[1]); height > 1 {
		return s, 0, true
	}
	return s, -1, false
}

// armRates gives the equations of motion for two links of unit mass, length and inertia.
func armRates(s state, torque float64) state {
	const (
		gravity = 9.8
		centre  = 0.5 // From a link's joint to its centre of mass.
		outer   = centre*centre + 1
	)
	spin1, spin2 := s[2], s[3]
	sin2, cos2 := math.Sincos(s[1])

	inertia := 2*outer + 1 + 2*centre*cos2
	coupling := outer + centre*cos2
	load2 := centre * gravity * math.Sin(s[0]+s[1])
	load1 := load2 + (centre+1)*gravity*math.Sin(s[0]) - centre*sin2*spin2*(spin2+2*spin1)

	rate2 := (torque + coupling/inertia*load1 - centre*spin1*spin1*sin2 - load2) / (outer - coupling*coupling/inertia)
	return state{spin1, spin2, -(coupling*rate2 + load1) / inertia, rate2}
}

// moved is s + dt·rates.
func (s state) moved(dt float64, rates state) state {
	for i, rate := range rates {
		s[i] += dt * rate
	}
	return s
}
