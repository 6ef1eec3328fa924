package report

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/metrics"
	"github.com/drl-trade/drl-trade/internal/chart"
	"github.com/drl-trade/drl-trade/internal/page"
)

var (
	timeAxis    = chart.Axis{Format: chart.Time}
	percentAxis = chart.Axis{Format: chart.Percent, Zero: true}
)

// twinOf names a later track that a control cannot be told from in a chart, if there is one.
func (v view) twinOf(i int) string {
	tracks := v.record.Tracks
	for j := len(tracks) - 1; j > i && tracks[i].Role == backtest.Control; j-- {
		if tracks[j].Role != backtest.Hindsight && floats.EqualApprox(tracks[i].Equity, tracks[j].Equity, 1e-3) {
			return tracks[j].Name
		}
	}
	return ""
}

// trackLines draws a series of each track that is wanted. A track has the same colour in every chart.
func (v view) trackLines(wanted func(i int) bool, series func(*backtest.Track) []float64) (lines []chart.Layer) {
	coloured := 0
	for i := range v.record.Tracks {
		if v.twinOf(i) != "" {
			continue
		}
		track := &v.record.Tracks[i]
		look := chart.Look{Name: track.Name, Colour: chart.Grey, Weight: chart.Light}
		if track.Name != backtest.Benchmark {
			look.Colour = chart.Palette(coloured)
			coloured++
		}
		if i == 0 {
			look.Weight = chart.Normal
		}
		if wanted(i) {
			lines = append(lines, chart.Line{Look: look, X: v.times, Y: series(track)})
		}
	}
	return lines
}

func (v view) equityFigure() page.Figure {
	ruin := slices.ContainsFunc(v.Strategies, func(s Strategy) bool { return s.RuinedAt != "" })
	var caption paragraph
	if !ruin {
		caption.say("On a log scale.")
	}
	for i, strategy := range v.Strategies {
		if twin := v.twinOf(i); twin != "" {
			caption.say("%s has the same curve as %s.", strategy.Name, twin)
		}
	}
	return page.Figure{
		Heading: "Equity", Height: 400,
		Caption: caption.String(),
		Chart: chart.Chart{X: timeAxis, Y: chart.Axis{Log: !ruin},
			Layers: v.trackLines(func(int) bool { return true }, func(t *backtest.Track) []float64 { return t.Equity })},
	}
}

func (v view) drawdownFigure() page.Figure {
	wanted := func(i int) bool { return v.isSubject(i) || v.Strategies[i].Role == backtest.Rival }
	underwater := func(t *backtest.Track) []float64 {
		return negated(slices.Concat([]float64{0}, metrics.Drawdowns(t.Returns())))
	}
	return page.Figure{Heading: "Drawdown", Chart: chart.Chart{X: timeAxis, Y: percentAxis, Layers: v.trackLines(wanted, underwater)}}
}

func weightsOf(track *backtest.Track, asset int) []float64 {
	return each(track.Held, func(held []float64) float64 { return held[asset] })
}

func (v view) positionFigure() page.Figure {
	lines := v.trackLines(v.isSubject, func(t *backtest.Track) []float64 { return weightsOf(t, 0) })
	return page.Figure{Heading: "Position, as a share of equity", Height: 260, Chart: chart.Chart{X: timeAxis, Y: percentAxis, Layers: lines}}
}
