// Package validate holds forecasts of VaR and CVaR against what followed: tests
// of coverage, of shortfall and of a limit, scores that rank forecasters, and a
// monitor that may be read after every bar. It may import only risk.
//
// Returns are simple and signed, VaR and CVaR are positive losses, and a figure
// that the data cannot give is NaN.
//
// Overlap is the number of earlier forecasts whose outcome is still unknown when
// one is made: 0 with fills at the same close, 1 at the next, and [Overnight] at the next open.
package validate

import "math"

// MinBreaches is the number of breaches to expect before passing a test means anything.
const MinBreaches = 10

// Overnight is the usual share of a day's variance that comes before its open.
const Overnight = 0.25

// Test is a statistic and the chance of one as extreme were its hypothesis true.
type Test struct{ Statistic, P float64 }

func undefined() Test { return Test{math.NaN(), math.NaN()} }

// overlapCorrelation links the misses of right forecasts that overlap: a fall
// raises volatility before the next forecast can know of it. Daily GARCH gives
// from 0.02 to 0.07. It is not estimated, or a run of losses would excuse itself.
const overlapCorrelation = 0.04

// inflation is the factor by which overlap raises the variance of a sum of misses.
func inflation(overlap float64) float64 { return 1 + 2*overlapCorrelation*overlap }
