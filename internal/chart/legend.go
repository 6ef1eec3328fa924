package chart

import (
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	legendRow = 18
	swatch    = 16
	// longestName, in characters, keeps a user's name from crowding out the picture.
	longestName = 28
)

// drawHeading puts the title and the legend above the data, where they hide
// nothing, and gives the area that is left.
func (c Chart) drawHeading(area draw.Canvas) draw.Canvas {
	if c.Title != "" {
		area.FillText(lettering(titleSize), vg.Point{X: area.Min.X, Y: area.Max.Y - legendRow/2}, c.Title)
		area.Max.Y -= legendRow + margin/2
	}
	style, x := lettering(textSize), area.Max.X
	for i, look := range c.looks() {
		if look.Name == "" {
			continue
		}
		name := shortened(look.Name)
		width := swatch + margin/2 + style.Width(name)
		if x+width > area.Max.X {
			x, area.Max.Y = area.Min.X, area.Max.Y-legendRow
		}
		y := area.Max.Y + legendRow/2
		drawSwatch(area, c.Layers[i], look, vg.Point{X: x, Y: y})
		area.FillText(style, vg.Point{X: x + swatch + margin/2, Y: y + 1}, name)
		x += width + 2*margin
	}
	area.Max.Y -= margin
	return area
}

func drawSwatch(area draw.Canvas, layer Layer, look Look, at vg.Point) {
	style := look.stroke()
	style.Width = 2
	switch layer.(type) {
	case Points:
		area.SetColor(look.Colour)
		area.Fill(dot(nil, at.Add(vg.Point{X: swatch / 2}), 3))
		return
	case Band:
		style.Width, style.Color = 9, look.fill()
	case Bars:
		style.Width = 9
	}
	area.StrokeLine2(style, at.X, at.Y, at.X+swatch, at.Y)
}

// shortened also drops control characters, which XML forbids.
func shortened(name string) string {
	name = strings.Join(strings.FieldsFunc(name, unicode.IsControl), " ")
	if letters := []rune(name); len(letters) > longestName {
		return string(letters[:longestName-1]) + "…"
	}
	return name
}
