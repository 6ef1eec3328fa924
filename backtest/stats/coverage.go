package stats

import "math"

// Breaches marks the bars whose loss passed the forecast VaR.
func Breaches(realised, valueAtRisk []float64) []bool {
	breached := make([]bool, len(realised))
	for t, r := range realised {
		breached[t] = -r > valueAtRisk[t]
	}
	return breached
}

// BreachRate is the share of bars that are breaches.
func BreachRate(breached []bool) float64 { return tallyOf(breached).rate() }

// Kupiec tests that breaches come on a share alpha of bars.
func Kupiec(breached []bool, alpha float64) Test {
	if len(breached) == 0 {
		return undefined()
	}
	all := tallyOf(breached)
	return chiSquared(2*(all.bestLogLikelihood()-all.logLikelihood(alpha)), 1)
}

// Christoffersen tests that a breach makes one on the next bar no more and no
// less likely.
func Christoffersen(breached []bool) Test {
	if len(breached) < 2 {
		return undefined()
	}
	var afterCalm, afterBreach tally
	for t, now := range breached[1:] {
		if breached[t] {
			afterBreach.add(now)
		} else {
			afterCalm.add(now)
		}
	}
	apart := afterCalm.bestLogLikelihood() + afterBreach.bestLogLikelihood()
	return chiSquared(2*(apart-tallyOf(breached[1:]).bestLogLikelihood()), 1)
}

// ConditionalCoverage tests the hypotheses of [Kupiec] and [Christoffersen] together.
func ConditionalCoverage(breached []bool, alpha float64) Test {
	return chiSquared(Kupiec(breached, alpha).Statistic+Christoffersen(breached).Statistic, 2)
}

type tally struct{ breaches, others float64 }

func tallyOf(breached []bool) tally {
	var t tally
	for _, b := range breached {
		t.add(b)
	}
	return t
}

func (t *tally) add(breached bool) {
	if breached {
		t.breaches++
	} else {
		t.others++
	}
}

func (t tally) rate() float64 { return t.breaches / (t.breaches + t.others) }

func (t tally) bestLogLikelihood() float64 { return t.logLikelihood(t.rate()) }

func (t tally) logLikelihood(rate float64) float64 {
	sum := 0.0
	if t.breaches > 0 {
		sum += t.breaches * math.Log(rate)
	}
	if t.others > 0 {
		sum += t.others * math.Log1p(-rate)
	}
	return sum
}
