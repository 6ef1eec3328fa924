package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/show"
)

// priceReading is what inspect says of price files, and its JSON.
type priceReading struct {
	Assets       []assetReading `json:"assets"`
	Bars         int            `json:"bars"`
	BarSeconds   float64        `json:"bar_seconds"`
	BarsPerYear  float64        `json:"bars_per_year"`
	Gaps         int            `json:"gaps"`
	LongestGaps  []gapReading   `json:"longest_gaps"`
	LargestMoves []moveReading  `json:"largest_moves"`
	Files        []data.Source  `json:"files"`
	Tradable     bool           `json:"tradable"`
	Notes        []string       `json:"notes"`
}

type assetReading struct {
	Name       string  `json:"name"`
	Bars       int     `json:"bars"`
	FirstTime  string  `json:"first_time"`
	LastTime   string  `json:"last_time"`
	FirstPrice float64 `json:"first_price"`
	LastPrice  float64 `json:"last_price"`
	File       string  `json:"file"`
	Column     string  `json:"column"`
	Adjusted   bool    `json:"adjusted"`
	Opens      bool    `json:"opens"`
}

type gapReading struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type moveReading struct {
	Asset  string  `json:"asset"`
	Time   string  `json:"time"`
	Return float64 `json:"return"`
}

func inspectPrices(w io.Writer, p *data.Prices, asJSON bool) error {
	r := readingOf(p)
	if asJSON {
		return writeJSON(w, r)
	}
	var text strings.Builder
	for _, source := range r.Files {
		r.printFile(&text, source)
	}
	r.printCalendar(&text, p)
	r.printAssets(&text, p)
	for i, note := range r.Notes {
		if i == 0 {
			text.WriteString("\nNotes\n")
		}
		text.WriteString(show.Wrap("- ", note))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func readingOf(p *data.Prices) priceReading {
	const shown = 3
	gaps, obstacles := p.Gaps(), obstaclesTo(p)
	r := priceReading{
		Bars: p.Len(), BarSeconds: p.BarLength().Seconds(), BarsPerYear: p.BarsPerYear(), Files: p.Sources,
		Gaps: len(gaps), LongestGaps: []gapReading{}, LargestMoves: []moveReading{},
		Tradable: len(obstacles) == 0, Notes: append([]string{}, slices.Concat(obstacles, p.Notes)...),
	}
	for _, caution := range p.Cautions() {
		if !slices.Contains(p.Notes, caution) {
			r.Notes = append(r.Notes, caution)
		}
	}
	for _, a := range p.Assets {
		first, last, bars := a.Span()
		r.Assets = append(r.Assets, assetReading{
			Name: a.Name, Bars: bars, FirstTime: p.Clock.Format(p.Times[first]), LastTime: p.Clock.Format(p.Times[last]),
			FirstPrice: a.Close[first], LastPrice: a.Close[last], File: a.File, Column: a.Column, Adjusted: a.Adjusted, Opens: a.Open != nil,
		})
	}
	for _, gap := range gaps[:min(shown, len(gaps))] {
		r.LongestGaps = append(r.LongestGaps, gapReading{p.Clock.Format(gap.From), p.Clock.Format(gap.To)})
	}
	for _, move := range p.LargestMoves(shown) {
		r.LargestMoves = append(r.LargestMoves, moveReading{move.Asset, p.Clock.Format(move.Time), move.Return})
	}
	return r
}

// obstaclesTo returns what would stop the other commands.
func obstaclesTo(p *data.Prices) []string {
	var obstacles []string
	if err := p.Tradable(); err != nil {
		obstacles = append(obstacles, fmt.Sprintf("Cannot be traded: %v.", err))
	}
	if p.Len() < study.MinBars {
		obstacles = append(obstacles, fmt.Sprintf("Too short to train on: %d bars are needed, %d more than there are.", study.MinBars, study.MinBars-p.Len()))
	}
	return obstacles
}

func (r priceReading) printFile(w io.Writer, s data.Source) {
	header := "no header"
	if s.HeaderLine > 0 {
		header = fmt.Sprintf("header on line %d", s.HeaderLine)
	}
	fact(w, "File", "%s", s.Name)
	fact(w, "Layout", "%s-separated, decimal %s, %s", s.Separator, s.Decimal, header)
	fact(w, "Time", "column %s: %s", s.TimeColumn, s.TimeFormat)
	if len(s.KeyColumns) > 0 {
		fact(w, "Asset", "column %s", show.List(s.KeyColumns))
	}
	if prices := r.priceColumns(s.Name); len(prices) > 0 {
		fact(w, "Price", "%s", someOf(prices, "; "))
	}
	if len(s.Unused) > 0 {
		fact(w, "Not used", "%s", someOf(s.Unused, ", "))
	}
	fmt.Fprintln(w)
}

// priceColumns says where the prices of a file's assets come from, each way once.
func (r priceReading) priceColumns(file string) []string {
	var ways []string
	for _, a := range r.Assets {
		way := "column " + a.Column
		if a.Column == a.Name && len(r.Assets) > 1 {
			way = "a column an asset"
		}
		switch {
		case a.Adjusted && a.Opens:
			way += ", adjusted, with opens on the same scale"
		case a.Opens:
			way += ", with opens"
		case a.Adjusted:
			way += ", adjusted, without opens"
		default:
			way += ", without opens"
		}
		if a.File == file && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways
}

func someOf(items []string, separator string) string {
	const most = 12
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, separator)
}

func (r priceReading) printCalendar(w io.Writer, p *data.Prices) {
	zone := map[data.Clock]string{data.Local: ", in a zone that the file does not name"}[p.Clock]
	fact(w, "Bars", "%s, %s, %s a year", show.Count(r.Bars), data.BarName(p.BarLength()), show.Count(int(math.Round(r.BarsPerYear))))
	fact(w, "Span", "%s to %s%s", p.Clock.Format(p.Times[0]), p.Clock.Format(p.Times[p.Len()-1]), zone)
	var gaps []string
	for _, gap := range r.LongestGaps {
		gaps = append(gaps, gap.From+" to "+gap.To)
	}
	switch {
	case r.Gaps == 0:
		fact(w, "Gaps", "none")
	case r.Gaps > len(gaps):
		fact(w, "Gaps", "%s, the longest from %s", show.Count(r.Gaps), show.List(gaps))
	default:
		fact(w, "Gaps", "from %s", show.List(gaps))
	}
	label := "Top moves"
	for _, move := range r.LargestMoves {
		in := ""
		if len(r.Assets) > 1 {
			in = " in " + move.Asset
		}
		fact(w, label, "%s on %s%s", show.Signed(show.Loss(move.Return)), move.Time, in)
		label = ""
	}
	fmt.Fprintln(w)
}

func (r priceReading) printAssets(w io.Writer, p *data.Prices) {
	const labelWidth, narrow, longestName = 10, 16, 16
	price := func(v float64) string {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.7g", v), 64)
		if plain := strconv.FormatFloat(rounded, 'f', -1, 64); len(plain) <= 12 {
			return plain
		}
		return fmt.Sprintf("%.4g", v)
	}
	if a := r.Assets[0]; len(r.Assets) == 1 {
		fact(w, "Prices", "%s, from %s to %s", a.Name, price(a.FirstPrice), price(a.LastPrice))
		fmt.Fprintf(w, "%*s%s\n", labelWidth, "", sparkline(p.Assets[0].Close, show.Width-labelWidth))
		return
	}
	table := show.Table{Columns: []show.Column{
		{Name: "Asset"}, {Name: "Bars"}, {Name: "From", Spare: 1}, {Name: "To", Spare: 2}, {Name: "First"}, {Name: "Last"}, {Name: "Path"},
	}}
	for i, a := range r.Assets {
		table.Rows = append(table.Rows, show.Row{Cells: []string{
			fmt.Sprintf("%.*s", longestName, a.Name), show.Count(a.Bars), a.FirstTime, a.LastTime,
			price(a.FirstPrice), price(a.LastPrice), sparkline(p.Assets[i].Close, narrow),
		}})
	}
	fmt.Fprint(w, table.Text())
}

// sparkline draws the mean of each stretch of prices, on a log scale if all
// are above zero. A stretch without prices is blank.
func sparkline(prices []float64, width int) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	scale := math.Log
	if slices.ContainsFunc(prices, func(v float64) bool { return v <= 0 }) {
		scale = math.Asinh
	}
	means := make([]float64, min(width, len(prices)))
	low, high := math.Inf(1), math.Inf(-1)
	for i := range means {
		sum, n := 0.0, 0.0
		for _, v := range prices[i*len(prices)/len(means) : (i+1)*len(prices)/len(means)] {
			if !math.IsNaN(v) {
				sum, n = sum+scale(v), n+1
			}
		}
		if means[i] = sum / n; n > 0 {
			low, high = min(low, means[i]), max(high, means[i])
		}
	}
	line := []rune(strings.Repeat(" ", len(means)))
	for i, mean := range means {
		if !math.IsNaN(mean) {
			line[i] = levels[int((mean-low)/(high-low+1e-9)*float64(len(levels)))]
		}
	}
	return string(line)
}
