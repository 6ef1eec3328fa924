package chart

import (
	"math"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

// Format says how an axis words its values.
type Format int

// The formats. A Time axis takes values from [Seconds].
const (
	Number Format = iota
	Percent
	Time
)

// Axis describes one direction of a chart. Its range follows the data.
type Axis struct {
	Label  string
	Format Format
	// Log spaces values by their ratios, and leaves out those at or below zero.
	Log bool
	// Zero keeps zero in range.
	Zero bool
	// Categories name the values 0, 1, 2…, from the top of a Y axis.
	Categories []string
}

// Seconds turns times into values for a [Time] axis.
func Seconds(times []time.Time) []float64 {
	seconds := make([]float64, len(times))
	for i, t := range times {
		seconds[i] = float64(t.UnixMilli()) / 1000
	}
	return seconds
}

// extent is the range of the values that an axis can show.
type extent struct {
	low, high float64
	log       bool
}

func newExtent(a Axis) *extent {
	e := &extent{math.Inf(1), math.Inf(-1), a.Log}
	if a.Zero {
		e.include(0)
	}
	return e
}

func drawable(value float64, log bool) bool {
	return !math.IsNaN(value) && !math.IsInf(value, 0) && (!log || value > 0)
}

func (e *extent) include(values ...float64) {
	for _, value := range values {
		if drawable(value, e.log) {
			e.low, e.high = min(e.low, value), max(e.high, value)
		}
	}
}

// padded leaves room around the data, and gives flat or missing data some range.
func (e *extent) padded(share float64) (low, high float64) {
	low, high = e.low, e.high
	if low > high {
		low, high = 1, 1
	}
	if e.log {
		pad := math.Pow(high/low, share)
		if high/low < 1+1e-9 {
			pad = 1.1
		}
		return low / pad, high * pad
	}
	pad := share * (high - low)
	if high-low <= 1e-12*max(math.Abs(high), 1) {
		pad = max(math.Abs(high)/10, 0.01)
	}
	return low - pad, high + pad
}

// configure sets the range and style of a plot's axis, with about so many ticks.
func (a Axis) configure(axis *plot.Axis, e *extent, ticks float64) {
	ticks = max(ticks, 4)
	axis.Min, axis.Max = e.padded(0.03)
	var marks []plot.Tick
	switch {
	case len(a.Categories) > 0:
		axis.Min, axis.Max = -0.6, float64(len(a.Categories))-0.4
		axis.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
		for i, name := range a.Categories {
			marks = append(marks, plot.Tick{Value: float64(i), Label: shortened(name)})
		}
	case a.Format == Time:
		axis.Min, axis.Max = e.padded(0)
		marks = timeTicks(axis.Min, axis.Max, ticks)
	case a.Log:
		axis.Scale = plot.LogScale{}
		marks = a.Format.label(logTicks(axis.Min, axis.Max, ticks))
	default:
		marks = a.Format.label(roundTicks(axis.Min, axis.Max, ticks))
	}
	axis.Tick.Marker = plot.ConstantTicks(marks)

	face := lettering(textSize).Font
	axis.Label.Text, axis.Label.Padding = a.Label, margin/2
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = face, ink
	axis.Tick.Label.Font, axis.Tick.Label.Color = face, ink
	axis.LineStyle, axis.Tick.LineStyle = draw.LineStyle{}, draw.LineStyle{}
	axis.Tick.Length, axis.Padding = 0, margin/2
}
