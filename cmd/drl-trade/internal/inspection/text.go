package inspection

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/show"
)

// WriteText writes the reading for a terminal.
func (r Reading) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, source := range r.Files {
		r.printFile(&text, source)
	}
	r.printCalendar(&text)
	r.printAssets(&text)
	notes := r.Notes
	stop := r.prices.Tradable()
	if doubts, ok := errors.AsType[*data.DoubtError](stop); ok {
		notes = notes[1:]
		text.WriteString("\n" + show.Bullets("Cannot be traded", doubts.Listed()))
		for _, line := range doubts.Advice() { // not wrapped, so that the flags can be pasted
			text.WriteString("  " + show.Printable(line) + "\n")
		}
	} else if stop != nil {
		notes = notes[1:]
		text.WriteString("\n" + show.Bullets("Cannot be traded", []string{stop.Error()}))
	}
	if len(notes) > 0 {
		text.WriteString("\n" + show.Bullets("Notes", notes))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (r Reading) printFile(w io.Writer, s data.Source) {
	const most = 12
	header := "no header"
	if s.HeaderLine > 0 {
		header = fmt.Sprintf("header on line %d", s.HeaderLine)
	}
	show.Fact(w, "File", "%s", s.Name)
	layout := s.Format
	if s.Separator != "" {
		layout = fmt.Sprintf("%s-separated, decimal %s", s.Separator, s.Decimal)
	}
	show.Fact(w, "Layout", "%s, %s", layout, header)
	show.Fact(w, "Time", "column %s: %s", s.TimeColumn, s.TimeFormat)
	if len(s.KeyColumns) > 0 {
		show.Fact(w, "Asset", "column %s", show.List(s.KeyColumns))
	}
	if prices := r.priceColumns(s.Name); len(prices) > 0 {
		show.Fact(w, "Price", "%s", show.Few(prices, most))
	}
	if len(s.Unused) > 0 {
		show.Fact(w, "Not used", "%s", show.Few(s.Unused, most))
	}
	fmt.Fprintln(w)
}

// priceColumns says where the prices of a file's assets come from, each way once.
func (r Reading) priceColumns(file string) []string {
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

func (r Reading) printCalendar(w io.Writer) {
	p := r.prices
	zone := map[data.Clock]string{data.Local: ", in a zone that the file does not name"}[p.Clock]
	show.Fact(w, "Bars", "%s, %s, %s a year", show.Count(r.Bars), data.BarName(p.BarLength()), show.Count(int(math.Round(r.BarsPerYear))))
	show.Fact(w, "Span", "%s to %s%s", p.FormatBar(0), p.FormatBar(p.Len()-1), zone)
	var gaps []string
	for _, gap := range r.LongestGaps {
		gaps = append(gaps, gap.From+" to "+gap.To)
	}
	switch {
	case r.Gaps == 0:
		show.Fact(w, "Gaps", "none")
	case r.Gaps > len(gaps):
		show.Fact(w, "Gaps", "%s, the longest from %s", show.Count(r.Gaps), show.List(gaps))
	default:
		show.Fact(w, "Gaps", "from %s", show.List(gaps))
	}
	label := "Top moves"
	for _, move := range r.LargestMoves {
		in := ""
		if len(r.Assets) > 1 {
			in = " in " + move.Asset
		}
		show.Fact(w, label, "%s on %s%s", show.Signed(show.Loss(move.Return)), move.Time, in)
		label = ""
	}
	fmt.Fprintln(w)
}

func (r Reading) printAssets(w io.Writer) {
	const narrow, longestName = 16, 16
	if a := r.Assets[0]; len(r.Assets) == 1 {
		show.Fact(w, "Prices", "%s, from %s to %s", a.Name, price(a.FirstPrice), price(a.LastPrice))
		fmt.Fprintf(w, "%*s%s\n", show.LabelWidth, "", show.Sparkline(r.prices.Assets[0].Close, show.Width-show.LabelWidth))
		return
	}
	table := show.Table{Columns: []show.Column{
		{Name: "Asset"}, {Name: "Bars"}, {Name: "From", Spare: 1}, {Name: "To", Spare: 2}, {Name: "First"}, {Name: "Last"}, {Name: "Path"},
	}}
	for i, a := range r.Assets {
		table.Rows = append(table.Rows, show.Row{Cells: []string{
			fmt.Sprintf("%.*s", longestName, a.Name), show.Count(a.Bars), a.FirstTime, a.LastTime,
			price(a.FirstPrice), price(a.LastPrice), show.Sparkline(r.prices.Assets[i].Close, narrow),
		}})
	}
	fmt.Fprint(w, table.Text())
}

// price keeps seven digits, and takes an exponent only where the column would grow wide.
func price(v float64) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.7g", v), 64)
	if plain := strconv.FormatFloat(rounded, 'f', -1, 64); len(plain) <= 12 {
		return plain
	}
	return fmt.Sprintf("%.4g", v)
}
