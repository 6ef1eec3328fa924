package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Colour is the colour of a layer.
type Colour = color.NRGBA

// Colours with a meaning of their own.
var (
	Grey  = rgb(0x8a9199)
	Pale  = rgb(0xc5cad0)
	Alert = rgb(0xd55e00)

	paper, ink, gridLine = rgb(0xffffff), rgb(0x4a525b), rgb(0xeceef1)
)

// The palette is Okabe and Ito's without its yellow, then four of Paul Tol's.
// Both sets were made to stay apart for colour-blind readers.
var palette = []uint32{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x332288, 0x56b4e9, 0x999933, 0x882255, 0x44aa99}

// Palette gives the i-th colour, and starts again after ten.
func Palette(i int) Colour { return rgb(palette[i%len(palette)]) }

func rgb(hex uint32) Colour {
	return Colour{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func faded(c Colour, opacity float64) Colour {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// Weight is how much a layer stands out.
type Weight int

// The weights.
const (
	Light Weight = iota - 1
	Normal
	Bold
)

// Look is how a layer is named and drawn. Without a Colour it takes the palette's next.
type Look struct {
	Name   string
	Colour Colour
	Weight Weight
	Dashed bool
}

func (l Look) look() Look { return l }

func (l Look) stroke() draw.LineStyle {
	style := draw.LineStyle{Color: l.Colour, Width: [...]vg.Length{0.9, 1.4, 2}[l.Weight-Light]}
	if l.Dashed {
		style.Dashes = []vg.Length{5, 3}
	}
	return style
}

func (l Look) fill() Colour { return faded(l.Colour, [...]float64{0.18, 0.45, 0.9}[l.Weight-Light]) }

const textSize, titleSize = 12, 15

func lettering(size vg.Length) text.Style {
	return text.Style{
		Color: ink, Handler: plot.DefaultTextHandler, YAlign: draw.YCenter,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
	}
}
