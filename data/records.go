package data

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

// dialect is a way of splitting lines into cells.
type dialect struct {
	separator rune
	name      string
	// wrapped says that each line sits whole in a first cell, as happens when a
	// spreadsheet that expected another separator saves the file again.
	wrapped bool
	// padded says that spaces follow separators, perhaps before a quote.
	padded bool
}

var dialects = []dialect{
	{separator: '\t', name: "tab"},
	{separator: ';', name: "semicolon"},
	{separator: '|', name: "bar"},
	{separator: ',', name: "comma"},
	{separator: ' ', name: "space"},
	{separator: ',', name: "comma", wrapped: true},
	{separator: ';', name: "semicolon", wrapped: true},
}

// record is a row of cleaned cells, and the line on which it starts.
type record struct {
	cells []string
	line  int
}

// cell returns the cell in a column, or "" if the row has none there.
func (r record) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// width is the number of cells without the empty ones at the end.
func (r record) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// column returns the first cell that names a role, or -1.
func (r record) column(wanted role) int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return parseLabel(cell).role == wanted })
}

// names reports whether a cell names a role of some kind.
func (r record) names(kind func(role) bool) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return kind(parseLabel(cell).role) })
}

// records splits a text into rows.
type records struct {
	dialect
	csv    *csv.Reader
	text   *lineGuard
	inner  *bufio.Reader // for wrapped lines
	line   int           // of the last record
	budget int           // bytes that the record being read may still take
}

func newRecords(text io.Reader, d dialect) *records {
	r := &records{dialect: d, text: newLineGuard(text)}
	outer := d.separator
	if d.wrapped {
		outer, r.inner = map[rune]rune{',': ';', ';': ','}[d.separator], bufio.NewReader(nil)
	}
	r.csv = newCSV(bufio.NewReaderSize(r, 64<<10), outer, d.padded)
	return r
}

func newCSV(text io.Reader, separator rune, padded bool) *csv.Reader {
	c := csv.NewReader(text)
	c.Comma, c.FieldsPerRecord = separator, -1
	c.LazyQuotes, c.ReuseRecord, c.TrimLeadingSpace = true, true, padded
	return c
}

// Read feeds the CSV reader, which would take the whole file for one cell after a stray quote.
func (r *records) Read(p []byte) (int, error) {
	if r.budget < 0 {
		return 0, linef(r.line+1, "no row ends within %d MB of here; look for a quote that is never closed", 2*MaxLineBytes>>20)
	}
	n, err := r.text.Read(p)
	r.budget -= n
	return n, err
}

// next returns a record that is valid until the next call, or io.EOF.
func (r *records) next() (record, error) {
	r.budget = 2 * MaxLineBytes
	cells, err := r.csv.Read()
	if err != nil {
		return record{}, err
	}
	r.line, _ = r.csv.FieldPos(0)
	if r.wrapped && cells[0] != "" {
		line := strings.Join(cells[:record{cells: cells}.width()], string(r.csv.Comma))
		r.inner.Reset(strings.NewReader(line))
		cells, _ = newCSV(r.inner, r.separator, r.padded).Read() // with lazy quotes it fails only on an empty line
	}
	for i, cell := range cells {
		if len(cell) > len(time.DateOnly) && r.swallowsRows(cell) {
			return record{}, linef(r.line, "a quote is opened and not closed, and takes in the rows after it")
		}
		cells[i] = clean(cell)
	}
	return record{cells, r.line}, nil
}

// swallowsRows tells rows caught by a stray quote from a note of several lines.
func (r *records) swallowsRows(cell string) bool {
	_, rest, _ := strings.Cut(cell, "\n")
	for line := range strings.Lines(rest) {
		cells := strings.Split(line, string(r.separator))
		for i := range cells {
			cells[i] = strings.Trim(cells[i], "\" \n")
		}
		if r.separator != ' ' && (isDate(cells[0]) || isDataRow(record{cells: cells})) {
			return true
		}
	}
	return false
}

// unended reports whether the last record closes the file without a line end.
func (r *records) unended() bool {
	return r.text.atEnd && r.text.unended > 0 && r.csv.InputOffset() == r.text.bytes
}

// firstRecords splits the start of a text, as far as it can, and notes whether it is padded.
func (d *dialect) firstRecords(head string, most int) ([]record, error) {
	d.padded = d.separator == ' ' || d.separator != '\t' && strings.Contains(head, string(d.separator)+" ")
	r := newRecords(strings.NewReader(head), *d)
	var rows []record
	for len(rows) < most {
		row, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, err
		}
		if row.width() > 0 {
			rows = append(rows, record{slices.Clone(row.cells), row.line})
		}
	}
	return rows, nil
}
