package forecast

import (
	"math"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"
)

// RangeBar holds a bar's prices as returns from the close before. Open, High and Low may be NaN.
type RangeBar struct{ Open, High, Low, Close float64 }

// RangeGARCH is GJR-GARCH(1,1) with range regressors. After a bar whose range shows
// the variance s (Garman and Klass, 1980, with the overnight move), the variance is
// that of [GARCH] plus
//
//	(Delta + DeltaFall·[e < 0])·s + Anchor·Level
//
// where Level is a slow mean of s, as in Engle and Lee's component model (1999).
// A bar without a credible range has e² for s. Assigning the filter copies it.
type RangeGARCH struct {
	GARCH
	Delta     float64 `json:"delta"`
	DeltaFall float64 `json:"delta_fall"`
	Anchor    float64 `json:"anchor"`
	Level     float64 `json:"level"`
}

const (
	// levelGain gives Level a half-life of half a year of daily bars.
	levelGain = 0.0055
	// wildRange, in volatilities beyond the move, marks a range as a bad print.
	wildRange = 8
	// leastRanges are needed to fit their coefficients.
	leastRanges = 50
	// tailDegrees are those of the Student-t likelihood, which one wild bar sways less than a normal one.
	tailDegrees = 15
	// priorSpread is how far the log of a coefficient is expected to lie from the usual one.
	priorSpread = 0.8
)

// Observe moves on by one bar.
func (g *RangeGARCH) Observe(bar RangeBar) {
	g.observe(bar.Close, bar.variance(g.Volatility()))
}

func (g *RangeGARCH) observe(ret, shown float64) {
	g.GARCH.Observe(ret)
	g.Variance += g.Delta*shown + g.Anchor*g.Level
	if ret < g.Mu {
		g.Variance += g.DeltaFall * shown
	}
	g.Level += levelGain * (shown - g.Level)
}

// variance is what the bar shows of its variance, given the volatility expected of it.
func (b RangeBar) variance(volatility float64) float64 {
	gap := b.Open
	if math.IsNaN(gap) {
		gap = 0
	}
	width, body := max(b.High, gap, b.Close)-min(b.Low, gap, b.Close), b.Close-gap
	if !(b.High > b.Low) || max(width, math.Abs(gap)) > 2*math.Abs(b.Close)+wildRange*volatility {
		return b.Close * b.Close
	}
	return gap*gap + width*width/2 - (2*math.Ln2-1)*body*body
}

// FitRangeGARCH gives the filter as it stands after the last bar, and equally likely
// outcomes in units of its volatility, ascending. Labels are as in [Method.Fit].
// With too few ranges, both are those of [GJRGARCH].
func FitRangeGARCH(bars []RangeBar, labels []float64) (filter RangeGARCH, outcomes []float64) {
	returns, ranges := make([]float64, len(bars)), 0
	for t, bar := range bars {
		if returns[t] = bar.Close; bar.High > bar.Low {
			ranges++
		}
	}
	sample, places := fittingSample(returns)
	if ranges < leastRanges || len(sample) == 0 {
		plain := GJRGARCH.Fit(returns, labels)
		return RangeGARCH{GARCH: plain.Filter}, plain.Outcomes
	}
	fit := newRangeFit(bars, sample, places)
	filter = fit.best()

	var residuals []float64
	cleaned := filter
	for i, t := range places {
		if cleaned.observe(sample[i], fit.shown[i]); t < len(labels) {
			residuals = append(residuals, labels[t]/cleaned.Volatility())
		}
	}
	for _, bar := range bars {
		filter.Observe(bar)
	}
	return filter, outcomesOf(residuals)
}

// rangeFit holds a cleaned sample of returns, and the variance that each bar showed.
type rangeFit struct {
	returns, shown []float64
	scale, start   float64
}

func newRangeFit(bars []RangeBar, sample []float64, places []int) rangeFit {
	fit := rangeFit{returns: sample, shown: make([]float64, len(sample)), scale: rootMeanSquare(sample), start: backcast(sample, 0)}
	judge := exponential(sample)
	for i, t := range places {
		fit.shown[i] = sample[i] * sample[i]
		if sample[i] == bars[t].Close {
			fit.shown[i] = bars[t].variance(judge.Volatility())
		}
		judge.Observe(sample[i])
	}
	return fit
}

// filterAt gives the usual filter with each coefficient multiplied by exp(x[i]).
// For Beta it is the odds that are multiplied.
func (f rangeFit) filterAt(x []float64) RangeGARCH {
	usual := func(i int, value float64) float64 { return value * math.Exp(x[i]) }
	return RangeGARCH{
		GARCH: GARCH{
			Omega: usual(0, 0.008*f.scale*f.scale), Alpha: usual(1, 0.005), Gamma: usual(2, 0.04), Beta: 1 / (1 + usual(3, 0.22)),
			Variance: max(f.start, floorShare*f.scale*f.scale), Floor: floorShare * f.scale,
		},
		Delta: usual(4, 0.08), DeltaFall: usual(5, 0.05), Anchor: usual(6, 0.05), Level: f.scale * f.scale,
	}
}

// best maximises the likelihood times a prior about the usual filter, which steadies short histories.
func (f rangeFit) best() RangeGARCH {
	const coefficients = 7
	loss := func(x []float64) float64 {
		sum := f.loss(f.filterAt(x))
		for _, departure := range x {
			sum += departure * departure / (2 * priorSpread * priorSpread)
		}
		return sum / float64(len(f.returns))
	}
	best, least := make([]float64, coefficients), math.Inf(1)
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			value := loss(x)
			if value < least {
				least = value
				copy(best, x)
			}
			return value
		},
		Grad: func(grad, x []float64) { fd.Gradient(grad, loss, x, &fd.Settings{Step: 1e-6}) },
	}
	// A line search that fails next to the maximum is no reason to discard the best point seen.
	_, _ = optimize.Minimize(problem, make([]float64, coefficients), &optimize.Settings{GradientThreshold: 2e-5, MajorIterations: 60}, &optimize.BFGS{})
	return f.filterAt(best)
}

// loss is the negative log-likelihood, less a constant.
func (f rangeFit) loss(g RangeGARCH) float64 {
	sum := 0.0
	for i, r := range f.returns {
		variance := max(g.Variance, g.Floor*g.Floor)
		sum += math.Log(variance/(f.scale*f.scale)) + (tailDegrees+1)*math.Log1p(r*r/(variance*(tailDegrees-2)))
		g.observe(r, f.shown[i])
	}
	return sum / 2
}
