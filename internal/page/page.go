// Package page is the frame of the project's HTML pages: one file that works
// offline, holds no script, and reads well wide and narrow. All text is
// escaped. It may import chart and show.
package page

import (
	_ "embed" // The template and the style sheet.
	"html/template"
	"io"
	"strings"

	"github.com/drl-trade/drl-trade/internal/chart"
	"github.com/drl-trade/drl-trade/internal/show"
)

// Page is a heading, some figures to read at a glance, and sections.
type Page struct {
	// Kind is a word or two above the title, such as "Backtest".
	Kind, Title string
	Subtitles   []string
	Cards       []Card
	Sections    []Section
	Footer      string
}

// Card is a headline figure.
type Card struct{ Label, Value, Detail string }

// Section is a titled run of blocks. One without blocks is left out.
type Section struct {
	Title  string
	Blocks []Block
}

// Block shows those of its parts that are set, in the order of its fields.
type Block struct {
	Heading    string
	Paragraphs []string
	Table      *show.Table
	// Figures stand side by side where there is room.
	Figures []Figure
	List    []string
	Facts   []Fact
	Code    string
	// Caption is small print under the rest.
	Caption string
}

// Fact is a name and its value.
type Fact struct{ Name, Value string }

// Figure is a chart under its heading. A Height of 0 takes the usual one.
type Figure struct {
	Heading, Caption string
	Chart            chart.Chart
	Height           float64
}

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	styles string
)

// Write renders the page.
func (p Page) Write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"styles": func() template.CSS { return template.CSS(styles) },
		"svg":    Figure.svg,
	}).Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// svg draws a figure at one width. Shrinking a wide chart would shrink its
// lettering too, so the page holds a narrow one as well and shows either.
func (f Figure) svg(width float64) (template.HTML, error) {
	size := chart.Size{Width: width, Height: f.Height}
	if size.Height == 0 {
		size.Height = 300
	}
	var svg strings.Builder
	err := f.Chart.WriteSVG(&svg, size)
	return template.HTML(svg.String()), err // The chart has escaped its own text.
}
