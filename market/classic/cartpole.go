package classic

import (
	"math"

	"github.com/drl-trade/drl-trade/market/env"
)

// CartPole is CartPole-v1: push a cart left (0) or right (1) to keep its pole
// upright. Every step pays 1, for at most 500 steps.
func CartPole() env.Env {
	return &task{
		spec:    env.Spec{Features: 4, Actions: 2},
		limit:   500,
		start:   nearRest(0.05),
		advance: pushCart,
		observe: func(dst []float32, s state) []float32 { return appendRounded(dst, s[:]...) },
	}
}

func pushCart(s state, action env.Action) (state, float64, bool) {
	const (
		gravity    = 9.8
		poleMass   = 0.1
		totalMass  = 1 + poleMass
		halfLength = 0.5
		moment     = poleMass * halfLength
		push       = 10
		dt         = 0.02
		trackEnd   = 2.4
		fallen     = 12 * math.Pi / 180
	)
	position, speed, angle, spin := s[0], s[1], s[2], s[3]
	force := float64(push * (2*action.Index - 1))
	sin, cos := math.Sincos(angle)

	drive := (force + moment*spin*spin*sin) / totalMass
	spinRate := (gravity*sin - cos*drive) / (halfLength * (4.0/3 - poleMass*cos*cos/totalMass))
	acceleration := drive - moment*spinRate*cos/totalMass

	position, angle = position+dt*speed, angle+dt*spin
	next := state{position, speed + dt*acceleration, angle, spin + dt*spinRate}
	return next, 1, math.Abs(position) > trackEnd || math.Abs(angle) > fallen
}
