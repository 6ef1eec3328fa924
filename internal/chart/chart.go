// Package chart draws the project's few kinds of chart as SVG, in one style,
// with gonum/plot. It imports nothing of ours.
//
// Values that are not finite leave gaps. Long series are thinned to what the
// picture can show, and keep their extremes.
package chart

import (
	"bytes"
	"io"
	"regexp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is some layers over two axes. The first layer lies on top, and those
// with a name make up the legend.
type Chart struct {
	Title  string
	X, Y   Axis
	Layers []Layer
}

// Layer is a [Line], [Band], [Points], [Bars] or [Rule].
type Layer interface {
	look() Look
	// extend widens the axes to hold the layer.
	extend(x, y *extent)
	draw(f frame, look Look)
}

// Size is a picture's width and height in pixels.
type Size struct{ Width, Height float64 }

// WriteSVG draws the chart as one svg element, which serves as a file or inside a page.
func (c Chart) WriteSVG(w io.Writer, size Size) error {
	canvas := vgsvg.New(vg.Length(size.Width), vg.Length(size.Height))
	area := draw.New(canvas)
	area.SetColor(paper)
	area.Fill(area.Path())
	area = c.drawHeading(draw.Crop(area, margin/2, -2*margin, margin/2, -margin/2))
	c.plot(size).Draw(area)

	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	_, err := w.Write(portable(svg.Bytes()))
	return err
}

const margin = 8

func (c Chart) plot(size Size) *plot.Plot {
	x, y := newExtent(c.X), newExtent(c.Y)
	for _, layer := range c.Layers {
		layer.extend(x, y)
	}
	p := plot.New()
	p.BackgroundColor = nil
	c.X.configure(&p.X, x, size.Width/110)
	c.Y.configure(&p.Y, y, size.Height/60)

	grid := plotter.NewGrid()
	grid.Horizontal = draw.LineStyle{Color: gridLine, Width: 1}
	grid.Vertical = grid.Horizontal
	if len(c.Y.Categories) > 0 {
		grid.Horizontal.Color = nil
	}
	p.Add(grid)
	for i, look := range slices.Backward(c.looks()) {
		p.Add(painter{c.Layers[i], look})
	}
	return p
}

// looks gives the layers without a colour the palette's, in turn.
func (c Chart) looks() []Look {
	looks, next := make([]Look, len(c.Layers)), 0
	for i, layer := range c.Layers {
		if looks[i] = layer.look(); looks[i].Colour == (Colour{}) {
			looks[i].Colour = Palette(next)
			next++
		}
	}
	return looks
}

type painter struct {
	layer Layer
	look  Look
}

func (p painter) Plot(c draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&c)
	p.layer.draw(frame{c, axes, x, y}, p.look)
}

var (
	svgStart  = regexp.MustCompile(`(?s)^.*?<svg width="([\d.]+)pt" height="([\d.]+)pt"`)
	textStyle = regexp.MustCompile(`\s+style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`)
)

// portable drops the XML prolog, sizes the picture in pixels, and names fonts
// with the same metrics for readers who lack gonum's.
func portable(svg []byte) []byte {
	svg = svgStart.ReplaceAll(svg, []byte(`<svg width="$1" height="$2" stroke-linejoin="round" font-family="Liberation Sans,Arial,Helvetica,sans-serif"`))
	return textStyle.ReplaceAll(svg, []byte(` style="`))
}
