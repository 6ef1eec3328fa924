package formats

import (
	"cmp"
	"encoding/xml"
	"io"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
)

// This file reads a sheet's cells as they are stored, whatever digits their formats hide.

// What a number format says of a value is only whether it is a time or a percentage.
const (
	timeSuffix    = " time"
	percentSuffix = " percent"
)

var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// suffixOf sorts a number format by its code or, if it is built in, by its number in ECMA-376, 18.8.30.
func suffixOf(id int, code string) string {
	within := func(low, high int) bool { return code == "" && id >= low && id <= high }
	switch symbols := formatLiterals.ReplaceAllString(code, ""); {
	case strings.ContainsAny(symbols, "ymdhsYMDHS") || within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) || within(71, 81):
		return timeSuffix
	case strings.Contains(symbols, "%") || within(9, 10):
		return percentSuffix
	}
	return ""
}

// reduceFormats has each style show its suffix, since the library's stream of rows does not tell a cell's style.
func (w *workbook) reduceFormats() error {
	if w.Styles == nil || w.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if w.Styles.NumFmts != nil {
		for _, format := range w.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	styles := len(w.Styles.CellXfs.Xf)
	reduced := map[string]*int{"": new(-1)}
	for _, suffix := range []string{timeSuffix, percentSuffix} {
		style, err := w.NewStyle(&excelize.Style{CustomNumFmt: new(`0"` + suffix + `"`)})
		if err != nil {
			return err
		}
		reduced[suffix] = w.Styles.CellXfs.Xf[style].NumFmtID
	}
	for i := range styles {
		if style := &w.Styles.CellXfs.Xf[i]; style.NumFmtID != nil {
			style.NumFmtID = reduced[suffixOf(*style.NumFmtID, codes[*style.NumFmtID])]
		}
	}
	return nil
}

// sheetRows runs through a sheet twice in step: as it is stored, and as it is shown.
type sheetRows struct {
	book          *workbook
	stored, shown *excelize.Rows
	line          int
}

func (w *workbook) rows(sheet string) (*sheetRows, error) {
	stored, err := w.Rows(sheet)
	shown, errShown := w.Rows(sheet)
	if err := cmp.Or(err, errShown); err != nil {
		return nil, damaged(err)
	}
	return &sheetRows{book: w, stored: stored, shown: shown}, nil
}

// next returns a row, which may be empty, or io.EOF.
func (r *sheetRows) next() (Record, error) {
	if !r.stored.Next() || !r.shown.Next() {
		if err := r.stored.Error(); err != nil {
			return Record{}, damaged(err)
		}
		return Record{}, io.EOF
	}
	cells, err := r.stored.Columns(excelize.Options{RawCellValue: true})
	shown, errShown := r.shown.Columns()
	if err := cmp.Or(err, errShown); err != nil {
		return Record{}, damaged(err)
	}
	for i := range cells {
		cells[i] = r.book.cell(cells[i], Record{Cells: shown}.Cell(i))
	}
	r.line++
	return Record{cells, r.line}, nil
}

func (w *workbook) cell(stored, shown string) string {
	value, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case strings.HasSuffix(shown, timeSuffix):
		return w.time(value)
	case strings.HasSuffix(shown, percentSuffix):
		return numeral(decimal.NewFromFloat(value).Shift(2).String(), w.options.Decimal) + "%"
	case celltext.AllDigits(stored): // perhaps a code, with zeros in front
		return stored
	case strings.ContainsAny(stored, "eE"):
		stored = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return numeral(stored, w.options.Decimal)
}

// time writes a count of days. Digits past the millisecond are a float's noise.
func (w *workbook) time(days float64) string {
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if w.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	const millisPerDay = 24 * 60 * 60 * 1000
	t := time.UnixMilli(start.UnixMilli() + int64(math.Round(days*millisPerDay))).UTC()
	if days >= 0 && days < 1 {
		return t.Format(clockLayout)
	}
	return strings.TrimSuffix(t.Format(localLayout), " 00:00:00")
}

// markup returns a sheet's XML. The library tells of merged cells and formulas
// only by building the whole sheet, at many times its size.
func (w *workbook) markup(sheet string) []byte {
	part := func(name string) []byte {
		stored, _ := w.Pkg.Load(name)
		content, _ := stored.([]byte)
		return content
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	_ = xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &links) // The library has found the sheets by it.
	for _, s := range w.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if s.Name == sheet && s.ID == link.ID {
				return part(path.Join("xl", strings.TrimPrefix(link.Target, "/xl/")))
			}
		}
	}
	return nil
}

var (
	noResult    = regexp.MustCompile(`</f></c>`)
	dummyResult = regexp.MustCompile(`</f><v(?: ?/>|>0?</v>)`)
	mergedRange = regexp.MustCompile(`mergeCell ref="(\w+):(\w+)"`)
)

// uncalculated recognises formulas that a script wrote. Their results would pass for blanks or zeros.
func (w *workbook) uncalculated(markup []byte) bool {
	leftToSpreadsheet := w.WorkBook.CalcPr != nil && w.WorkBook.CalcPr.FullCalcOnLoad != nil && *w.WorkBook.CalcPr.FullCalcOnLoad
	return noResult.Match(markup) || leftToSpreadsheet && dummyResult.Match(markup)
}

// place is a cell's column from 0 and line from 1.
type place struct{ column, line int }

// mergedDown gives the last line of each cell that spans rows, as pandas writes a date beside several tickers.
func mergedDown(markup []byte) map[place]int {
	merged := map[place]int{}
	for _, corners := range mergedRange.FindAllSubmatch(markup, excelize.TotalRows) {
		column, first, err := excelize.CellNameToCoordinates(string(corners[1]))
		if _, last, errLast := excelize.CellNameToCoordinates(string(corners[2])); err == nil && errLast == nil {
			merged[place{column - 1, first}] = last
		}
	}
	return merged
}
