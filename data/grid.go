package data

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// grid holds the wanted columns of one file, parsed, with rows in the file's order.
type grid struct {
	source    Source
	prices    bool // it is read for prices, not as a side table
	strict    bool // a spreadsheet's error is refused, not taken as missing
	maxGroups int

	lines     []int32
	walls     []int64 // the times as written, in microseconds since 1970
	offsets   []int16 // their zones, in minutes east of UTC
	columns   []*numberColumn
	byIndex   map[int]*numberColumn
	groups    [][]int32  // the rows of each key, by time once settled
	groupKeys [][]string // each group's cells in the key columns
	ranges    []int      // the columns of highs and lows
	tracks    []*currencyTrack
	shortRows int

	clock Clock
}

// planner says which columns to read, given a file's layout, and returns the key columns.
type planner func(s *sheet, g *grid) (keys []int, err error)

// readGrid reads a file from its bytes.
func readGrid(name string, r io.Reader, o settings, plan planner) (*sheet, *grid, error) {
	hash := sha256.New()
	text, err := decode(io.TeeReader(r, hash), o.Encoding)
	if err != nil {
		return nil, nil, err
	}
	text, stop := readAhead(text)
	defer stop()
	s, text, err := survey(text)
	if err != nil {
		return nil, nil, err
	}
	if err := s.checkEra(); err != nil {
		return nil, nil, err
	}
	s.times.order = o.order
	g := &grid{source: Source{Name: name}, byIndex: map[int]*numberColumn{}}
	keys, err := plan(s, g)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(g.columns, func(a, b *numberColumn) int { return a.index - b.index })
	for _, c := range g.columns {
		c.mark = o.decimal
	}
	if err := s.scan(text, g, keys); err != nil {
		return nil, nil, err
	}
	g.source.SHA256 = hex.EncodeToString(hash.Sum(nil))
	decimal, err := settleMarks(g.columns, s.marks)
	if err == nil {
		err = g.settleTimes(s.times)
	}
	g.describe(s, keys, decimal)
	return s, g, err
}

// survey finds the table at the start of a text, and returns the text from its start again.
func survey(text io.Reader) (*sheet, io.Reader, error) {
	head, whole, err := readHead(text)
	if err != nil {
		return nil, nil, err
	}
	lines := head
	if end := strings.LastIndexAny(head, "\r\n"); !whole && end >= 0 {
		lines = head[:end]
	}
	s, err := locate(lines)
	return s, io.MultiReader(strings.NewReader(head), text), err
}

// want has a column read. In a lenient one, a cell that is no number counts as missing.
func (g *grid) want(s *sheet, column int, lenient bool) {
	if column < 0 {
		return
	}
	if c, ok := g.byIndex[column]; ok {
		c.lenient = c.lenient && lenient
		return
	}
	c := &numberColumn{index: column, name: s.name(column), lenient: lenient}
	g.byIndex[column], g.columns = c, append(g.columns, c)
}

// values returns a column that was wanted, or nil for -1.
func (g *grid) values(column int) []float64 {
	if column < 0 {
		return nil
	}
	return g.byIndex[column].values
}

// sameValue takes two NaNs for the same.
func sameValue(x, y float64) bool { return cmp.Compare(x, y) == 0 }

// sameButForRounding allows a basis point or, up to ten of them, half a cent.
func sameButForRounding(x, y float64) bool {
	size := math.Abs(x)
	return sameValue(x, y) || math.Abs(x-y) <= max(1e-4*size, min(0.005, 1e-3*size))
}

// conflict returns an error if two rows of one time differ in one of the columns.
func (g *grid) conflict(columns []int, a, b int32, same func(x, y float64) bool) error {
	for _, column := range columns {
		x, y := at(g.values(column), a), at(g.values(column), b)
		if same(x, y) {
			continue
		}
		advice := "remove the wrong row or, if they are of two assets, head the column that names them asset"
		if g.clock == Local {
			advice += "; if the clocks went back then, export the times in UTC"
		}
		return linef(g.lines[b], "%s is a duplicate of line %d with a conflicting value in column %s (%.10g and %.10g); %s",
			g.clock.Format(fromMicros(g.time(b))), g.lines[a], g.byIndex[column].name, x, y, advice)
	}
	return nil
}

// describe records how the file was read.
func (g *grid) describe(s *sheet, keys []int, decimal mark) {
	src := &g.source
	src.Separator, src.Decimal, src.HeaderLine, src.Rows = s.dialect.name, decimal.String(), s.main.line, len(g.lines)
	src.TimeColumn, src.TimeFormat = strings.Join(s.names(s.times.columns()), " + "), s.times.describe()
	src.KeyColumns = s.names(keys)
	src.Unused = unique(s.names(s.columnsWhere(func(c int) bool {
		numbers, texts := s.content(c)
		wanted := g.byIndex[c] != nil && (!g.byIndex[c].lenient || slices.Contains(g.ranges, c)) || slices.Contains(keys, c)
		return !wanted && (s.labels[c].text != "" || numbers+texts > 0)
	})))
}

// notes returns what a user should know about the rows.
func (g *grid) notes() []string {
	var notes []string
	slices.SortStableFunc(g.source.Dropped, func(a, b Dropped) int { return a.FirstLine - b.FirstLine })
	for _, d := range g.source.Dropped {
		notes = append(notes, fmt.Sprintf("%s: %s.", g.source.Name, d))
	}
	if g.shortRows > 0 {
		notes = append(notes, fmt.Sprintf("%s: %s ended early; the last cells were taken as empty.", g.source.Name, counted(g.shortRows, "row")))
	}
	return notes
}
