package study

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// priorShift is what to add to excess returns so that their mean is shrunk toward
// the prior's. On a short history the sign of the plain mean is noise.
func (s syllabus) priorShift(excess []float64) float64 {
	mean, spread := stat.PopMeanStdDev(excess, nil)
	prior, weight := s.PriorSharpe*spread/math.Sqrt(s.BarsPerYear), s.PriorYears*s.BarsPerYear
	return (prior - mean) * weight / (weight + float64(len(excess)))
}

// ampleBars is the history for which the default weight decay is right.
const ampleBars = 4000

// decayFor is the weight decay for so many training bars: the fewer, the more.
func (s syllabus) decayFor(bars int) float64 {
	return min(s.Learner.WeightDecay*max(1, ampleBars/float64(bars)), 0.5/s.Learner.LearningRate)
}

const (
	// foldBars keeps neighbouring bars, which are much alike, in one fold.
	foldBars   = 21
	leastFolds = 5
)

// teaches reports whether a member learns from a bar. Each leaves out a
// different fifth or less, so the networks disagree where the data is thin,
// while their average still rests on all of it.
func (s syllabus) teaches(member, bar int) bool {
	return bar/foldBars%max(s.Members, leastFolds) != member
}
