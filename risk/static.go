package risk

import "math"

const (
	// shortfallTolerance makes a tie of shortfalls that differ by rounding alone.
	shortfallTolerance = 1e-12
	// thresholdGrid is how many intervals [StaticCVaR.Open] divides the returns' range into.
	thresholdGrid = 16
)

// StaticCVaR maximises the mean of the worst Alpha of the whole discounted
// return, as seen from the start (Bäuerle and Ott, 2011). That mean is
//
//	max over b of  b − E[(b − Z)⁺]/α
//
// so the rule picks a Threshold b once, with Open, then minimises the expected
// shortfall below it, and moves it by each reward with After. It is optimal where
// each Z is the return of going on in this way, and so depends on the Threshold.
// With Alpha = 1 it is [Mean].
type StaticCVaR struct{ Alpha, Threshold float64 }

// Shortfall is how far the return after the cost is expected to fall below the Threshold.
func (r StaticCVaR) Shortfall(c Choice) float64 {
	shortfall := 0.0
	for i, value := range c.Return.Values {
		shortfall += c.Return.Probs[i] * max(0, r.Threshold-(value-c.Cost))
	}
	return shortfall
}

// Score is b − E[(b − Z)⁺]/α, which at the best Threshold is the mean of the worst Alpha.
func (r StaticCVaR) Score(c Choice) float64 {
	if r.Alpha >= 1 {
		return Mean{}.Score(c)
	}
	return r.Threshold - r.Shortfall(c)/r.Alpha
}

// Choose implements [Rule]. Among equal shortfalls it takes the highest mean.
func (r StaticCVaR) Choose(choices []Choice) int {
	highest := r.Score(choices[Best(choices, r.Score)])
	return Best(choices, func(c Choice) float64 {
		if r.Score(c) < highest-shortfallTolerance {
			return math.Inf(-1)
		}
		return Mean{}.Score(c)
	})
}

// After is the rule for the next step: its Threshold is what the rest of the
// return must still make up. The discount must be positive.
func (r StaticCVaR) After(reward, discount float64) StaticCVaR {
	r.Threshold = (r.Threshold - reward) / discount
	return r
}

// Open is the rule for the first step, with the best Threshold that it finds.
// choicesAt gives that step's choices under a threshold, valid until its next call.
func (r StaticCVaR) Open(choicesAt func(threshold float64) []Choice) StaticCVaR {
	best, highest := r, math.Inf(-1)
	// try also gives back the threshold that would serve the chosen action best.
	try := func(threshold float64) float64 {
		r.Threshold = threshold
		choices := choicesAt(threshold)
		chosen := choices[r.Choose(choices)]
		if score := r.Score(chosen); score > highest {
			best, highest = r, score
		}
		return r.bestThreshold(chosen)
	}
	choices := choicesAt(0)
	var guesses []float64
	for _, c := range choices {
		guesses = append(guesses, r.bestThreshold(c))
	}
	low, high := ThresholdRange(choices)
	for i := range thresholdGrid + 1 {
		guesses = append(guesses, low+(high-low)*float64(i)/thresholdGrid)
	}
	for _, guess := range guesses {
		try(try(guess))
	}
	return best
}

// bestThreshold is the α-quantile of a return, at which its Score peaks.
func (r StaticCVaR) bestThreshold(c Choice) float64 { return c.Return.Quantile(r.Alpha) - c.Cost }

// ThresholdRange spans zero and every return of the choices, after its cost.
func ThresholdRange(choices []Choice) (low, high float64) {
	for _, c := range choices {
		low, high = min(low, c.Return.Quantile(0)-c.Cost), max(high, c.Return.Quantile(1)-c.Cost)
	}
	return low, high
}
