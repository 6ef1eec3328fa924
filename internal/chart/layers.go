package chart

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Line joins points whose X ascends. Low and High, if given, shade an interval around it.
type Line struct {
	Look
	X, Y, Low, High []float64
}

func (l Line) extend(x, y *extent) {
	x.include(l.X...)
	y.include(slices.Concat(l.Y, l.Low, l.High)...)
}

func (l Line) draw(f frame, look Look) {
	if l.Low != nil {
		Band{X: l.X, Low: l.Low, High: l.High}.draw(f, Look{Colour: look.Colour, Weight: Light})
	}
	var path vg.Path
	for _, run := range f.columns(l.X, l.Y) {
		kept := []int{run[0].start}
		for _, s := range run {
			low, high := s.start+floats.MinIdx(l.Y[s.start:s.end]), s.start+floats.MaxIdx(l.Y[s.start:s.end])
			kept = append(kept, min(low, high), max(low, high))
		}
		kept = slices.Compact(append(kept, run[len(run)-1].end-1))
		path.Move(f.at(l.X[kept[0]], l.Y[kept[0]]))
		for _, i := range kept[1:] {
			path.Line(f.at(l.X[i], l.Y[i]))
		}
	}
	f.SetLineStyle(look.stroke())
	f.Stroke(path)
}

// Band shades from Low to High along an ascending X. Where it is thinned it
// covers the extremes, or with Mean follows the averages.
type Band struct {
	Look
	X, Low, High []float64
	Mean         bool
}

// Stack lays each layer's High, taken as a thickness, on those before it.
// Negative parts stack downward from zero.
func Stack(bands ...Band) []Layer {
	if len(bands) == 0 {
		return nil
	}
	var layers []Layer
	for _, side := range []float64{1, -1} {
		edge := make([]float64, len(bands[0].X))
		for i, band := range bands {
			next := slices.Clone(edge)
			for t, thickness := range band.High {
				next[t] += side * max(side*thickness, 0)
			}
			if band.Colour == (Colour{}) {
				band.Colour = Palette(i)
			}
			if side < 0 {
				band.Name = ""
			}
			if band.Name != "" || !slices.Equal(edge, next) {
				band.Low, band.High, band.Mean, band.Weight = edge, next, true, Bold
				layers = append(layers, band)
			}
			edge = next
		}
	}
	return layers
}

func (b Band) extend(x, y *extent) { Line{X: b.X, Low: b.Low, High: b.High}.extend(x, y) }

func (b Band) draw(f frame, look Look) {
	lowest, highest := floats.Min, floats.Max
	if b.Mean {
		lowest = func(values []float64) float64 { return stat.Mean(values, nil) }
		highest = lowest
	}
	for _, run := range f.columns(b.X, b.Low, b.High) {
		outline := make([]vg.Point, 2*len(run))
		for i, s := range run {
			x := (b.X[s.start] + b.X[s.end-1]) / 2
			outline[i] = f.at(x, highest(b.High[s.start:s.end]))
			outline[len(outline)-1-i] = f.at(x, lowest(b.Low[s.start:s.end]))
		}
		f.FillPolygon(look.fill(), outline)
	}
}

// Points is a scatter. Of points that would cover each other, one is drawn.
type Points struct {
	Look
	X, Y []float64
}

func (p Points) extend(x, y *extent) { Line{X: p.X, Y: p.Y}.extend(x, y) }

func (p Points) draw(f frame, look Look) {
	radius := [...]vg.Length{1.6, 3, 4.5}[look.Weight-Light]
	taken := map[[2]int]bool{}
	var path vg.Path
	for i, x := range p.X {
		if !f.shows(x, p.Y[i]) {
			continue
		}
		at := f.at(x, p.Y[i])
		if cell := [2]int{int(at.X / radius), int(at.Y / radius)}; !taken[cell] {
			taken[cell], path = true, dot(path, at, radius)
		}
	}
	f.SetColor(look.Colour)
	f.Fill(path)
}

// Bars run sideways from zero, one for each of the Y axis's Categories. Low and
// High, if given, are drawn as a line across each bar's end.
type Bars struct {
	Look
	Values, Low, High []float64
}

func (b Bars) extend(x, _ *extent) {
	x.include(slices.Concat(b.Values, b.Low, b.High, []float64{0})...)
}

func (b Bars) draw(f frame, look Look) {
	const halfHeight = 0.3
	for i, value := range b.Values {
		row := float64(i)
		if f.shows(value, row) && f.shows(0, row) {
			f.SetColor(look.Colour)
			f.Fill(vg.Rectangle{Min: f.at(0, row-halfHeight), Max: f.at(value, row+halfHeight)}.Path())
		}
		if b.Low != nil && f.shows(b.Low[i], row) && f.shows(b.High[i], row) {
			f.StrokeLines(draw.LineStyle{Color: ink, Width: 1.5}, []vg.Point{f.at(b.Low[i], row), f.at(b.High[i], row)})
		}
	}
}

// Rule is a level line across the chart, or an upright one if Vertical.
type Rule struct {
	Look
	At       float64
	Vertical bool
}

func (r Rule) extend(x, y *extent) {
	if r.Vertical {
		x.include(r.At)
	} else {
		y.include(r.At)
	}
}

func (r Rule) draw(f frame, look Look) {
	x, y := f.axes.X, f.axes.Y
	if r.Vertical {
		x.Min, x.Max = r.At, r.At
	} else {
		y.Min, y.Max = r.At, r.At
	}
	if f.shows(x.Min, y.Min) {
		f.StrokeLines(look.stroke(), []vg.Point{f.at(x.Min, y.Min), f.at(x.Max, y.Max)})
	}
}
