package scenario

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// levelGain gives the recent rows a half-life of a quarter of daily bars.
	levelGain = 0.011
	// mostTrust leaves the long run a say, however plain the evidence.
	mostTrust = 0.9
)

// A level follows how much the holdings move together. Rows that are replayed at one set
// of volatilities still give the portfolio larger returns in some years than in others, as
// when bonds stop hedging stocks. It also takes up any slow bias of the forecasts.
type level struct {
	// then is the size expected of each row's return, and now that of the next, over the usual size.
	then []float64
	now  float64
	// trust is the weight of the recent rows against all of them.
	trust float64
}

// levelOf regresses the size of each return on the recent sizes before it.
// A slope within two standard errors of zero is taken for none.
func levelOf(returns []float64) level {
	l := level{then: make([]float64, len(returns))}
	usual := floats.Norm(returns, 1) / float64(len(returns))
	var recent, joint, spread, noise float64
	for row, r := range returns {
		surprise := ratio(math.Abs(r), usual) - 1
		joint, spread, noise = joint+recent*surprise, spread+recent*recent, noise+recent*recent*surprise*surprise
		l.then[row] = recent
		recent += levelGain * (surprise - recent)
	}
	if joint > 0 {
		l.trust = max(0, min(joint/spread*(1-4*noise/(joint*joint)), mostTrust))
	}
	floats.Scale(l.trust, l.then)
	floats.AddConst(1, l.then)
	l.now = 1 + l.trust*recent
	return l
}

// ahead is the level so many bars on. It is half way back to the usual one after a year.
func (l level) ahead(bars int) float64 { return 1 + (l.now-1)*math.Exp2(-float64(bars-1)/252) }

// tilt gives the vector whose product with an asset's residuals is how far its slope on the
// portfolio's returns lately differs from that over all rows.
func (l level) tilt(returns []float64) []float64 {
	lately, share := make([]float64, len(returns)), levelGain
	for row := len(returns) - 1; row >= 0; row-- {
		lately[row] = returns[row] * (l.trust*share + (1-l.trust)/float64(len(returns)))
		share *= 1 - levelGain
	}
	floats.Scale(ratio(1, floats.Dot(lately, returns)), lately)
	floats.AddScaled(lately, -ratio(1, floats.Dot(returns, returns)), returns)
	return lately
}
