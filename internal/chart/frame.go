package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// frame is the area of the data, and the way from values into it.
type frame struct {
	draw.Canvas
	axes *plot.Plot
	x, y func(float64) vg.Length
}

func (f frame) shows(x, y float64) bool {
	return drawable(x, f.axes.X.Scale == plot.LogScale{}) && drawable(y, f.axes.Y.Scale == plot.LogScale{})
}

// at rounds to a tenth of a pixel, which keeps the file small.
func (f frame) at(x, y float64) vg.Point {
	round := func(l vg.Length) vg.Length { return vg.Length(math.Round(float64(l)*10) / 10) }
	return vg.Point{X: round(f.x(x)), Y: round(f.y(y))}
}

// columnWidth, in pixels, is the finest detail that a thinned series keeps.
const columnWidth = 2

// span is the indices from start up to, but without, end.
type span struct{ start, end int }

// columns cuts ascending xs into unbroken runs of drawable points, and each run
// into the spans that share a column of the picture.
func (f frame) columns(xs []float64, series ...[]float64) (runs [][]span) {
	open, column := false, 0
	for i, x := range xs {
		shown := true
		for _, ys := range series {
			shown = shown && f.shows(x, ys[i])
		}
		if !shown {
			open = false
			continue
		}
		if !open {
			runs = append(runs, nil)
		}
		run, here := &runs[len(runs)-1], int(f.x(x)/columnWidth)
		if !open || here != column {
			*run = append(*run, span{i, i})
		}
		(*run)[len(*run)-1].end++
		open, column = true, here
	}
	return runs
}

func dot(path vg.Path, centre vg.Point, radius vg.Length) vg.Path {
	path.Move(centre.Add(vg.Point{X: radius}))
	path.Arc(centre, radius, 0, 2*math.Pi)
	return path
}
