package scenario

import (
	"math"

	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

const (
	// settlingBars are too few for a forecast to measure the next return by.
	settlingBars = 10
	// leastResiduals tell, however roughly, how an asset moves with the others.
	leastResiduals = 20
	// LeastPrices is the number of prices that an asset needs.
	LeastPrices = 1 + settlingBars + leastResiduals
)

// terms are the numbers of bars over which the network has learned the volatility.
var terms = [...]int{1, 5, 21, 63, 252}

// Places in terms.
const nextBar, nextMonth = 0, 2

// An outlook is the volatility a bar, over each of the terms.
type outlook [len(terms)]float32

// forward is the volatility of one bar, so many ahead, that makes up the variance of each term.
func (o outlook) forward(ahead int) float64 {
	if ahead == 1 {
		return float64(o[nextBar])
	}
	term := 1
	for term < len(terms)-1 && terms[term] < ahead {
		term++
	}
	near, far := float64(o[term-1]), float64(o[term])
	variance := (far*far*float64(terms[term]) - near*near*float64(terms[term-1])) / float64(terms[term]-terms[term-1])
	return math.Sqrt(max(variance, far*far/4))
}

// Track is an asset's returns, and what was forecast after each from the bars until then.
type Track struct {
	// returns are 0 on a holiday, and NaN where the asset was not listed or had no forecast.
	returns  []float64
	outlooks []outlook
}

// Follow runs the network over each asset's bars, which lie on one calendar.
// It asks for several assets' bars at once, and keeps none.
func Follow(assets int, barsOf func(asset int) []forecast.Bar) []Track {
	tracks := make([]Track, assets)
	inParallel(assets, func(asset int) { tracks[asset] = trackOf(barsOf(asset)) })
	return tracks
}

func trackOf(bars []forecast.Bar) Track {
	track := Track{make([]float64, len(bars)), make([]outlook, len(bars))}
	shown, priced := make([]pretrained.Bar, len(bars)), 0
	for t, bar := range bars {
		shown[t], track.returns[t] = pretrained.CloseOnly(math.NaN()), math.NaN()
		if priced > settlingBars && (bar.Listed || bar.Priced) {
			track.returns[t] = bar.Return
		}
		if bar.Priced {
			if priced++; priced > 1 {
				shown[t] = bar.Prices()
			}
		}
	}
	forecasts := new(pretrained.Predictor).History(new(pretrained.Tracker), shown)
	for t := range forecasts {
		for i, term := range terms {
			track.outlooks[t][i] = float32(forecasts[t].Volatility(term))
		}
		if t > 0 && track.outlooks[t-1][nextBar] == 0 && track.returns[t] != 0 {
			track.returns[t] = math.NaN()
		}
	}
	return track
}

// Before is the track as it stood before a bar.
func (t Track) Before(end int) Track { return Track{t.returns[:end], t.outlooks[:end]} }

// span gives the first bar with a return, and the number of them.
func (t Track) span() (first, count int) {
	first = len(t.returns)
	for bar, r := range t.returns {
		if !math.IsNaN(r) {
			first, count = min(first, bar), count+1
		}
	}
	return first, count
}

// steadyVolatility is the one volatility of an asset whose long record the forecasts
// explain worse than a constant does, and otherwise 0. They would only add noise to it.
// The likelihood is Laplace's, which no one bar rules.
func (t Track) steadyVolatility() float64 {
	const longRecord = 1000
	var count, sizes, squares, residuals, logs float64
	for bar := 1; bar < len(t.returns); bar++ {
		if r, volatility := t.returns[bar], float64(t.outlooks[bar-1][nextBar]); math.Abs(r) > 0 {
			count, sizes, squares = count+1, sizes+math.Abs(r), squares+r*r
			residuals, logs = residuals+math.Abs(r)/volatility, logs+math.Log(volatility)
		}
	}
	if count < longRecord || math.Log(sizes) > math.Log(residuals)+logs/count {
		return 0
	}
	return math.Sqrt(squares / count)
}
