package data

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// grid holds the wanted columns of one file, parsed, with rows in the file's order.
type grid struct {
	source    Source
	prices    bool // it is read for prices, not as a side table
	maxGroups int

	lines     []int32
	walls     []int64 // the times as written, in microseconds since 1970
	offsets   []int16 // their zones, in minutes east of UTC
	columns   []*numberColumn
	byIndex   map[int]*numberColumn
	groups    [][]int32  // the rows of each key, by time once settled
	groupKeys [][]string // each group's cells in the key columns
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
	s, text, err := survey(text)
	if err != nil {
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

// push appends to a column, doubling it when full: append would copy a long one five times over.
func push[T any](column []T, value T) []T {
	if len(column) == cap(column) {
		column = append(make([]T, 0, 2*len(column)+1), column...)
	}
	return append(column, value)
}

// want has a column read. A lenient one only informs checks.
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

// time returns a row's time on the grid's clock.
func (g *grid) time(row int32) int64 {
	if g.clock == Dates {
		return startOfDay(g.walls[row])
	}
	return g.walls[row] - int64(g.offsets[row])*time.Minute.Microseconds()
}

// While a file is read, times are microseconds since 1970, which reach further than nanoseconds.
const microsPerDay = int64(day / time.Microsecond)

func startOfDay(micros int64) int64 {
	return micros - (micros%microsPerDay+microsPerDay)%microsPerDay
}

func fromMicros(micros int64) time.Time { return time.UnixMicro(micros).UTC() }

// settleTimes decides the order of the dates and the clock, and sorts each group.
func (g *grid) settleTimes(c *timeColumn) error {
	if err := g.settleOrder(c); err != nil {
		return err
	}
	// A spreadsheet that converts only the dates it can read also swaps their day and month.
	forms := 0
	for _, seen := range c.forms {
		forms += oneIf(seen)
	}
	if row := g.firstOutOfOrder(g.walls); row >= 0 && (forms > 1 || c.forms[shortMonth]) {
		return linef(g.lines[row], "the dates are out of order and not all written in full and alike, so some may be misread; write them as 2020-03-16")
	}
	g.clock = Local
	if c.zonedAt > 0 {
		g.clock = UTC
	}
	g.sortGroups()
	if g.prices {
		g.dropLiveQuotes()
	}
	if g.atMidnight() || g.prices && !c.forms[counter] && g.daily() {
		g.clock = Dates
		g.sortGroups() // dates as written may run otherwise than their instants
	}
	if g.clock == UTC && c.nakedAt > 0 {
		return linef(c.nakedAt, "the time has no zone, but the one on line %d has; write all times alike", c.zonedAt)
	}
	return g.checkEpochs(c)
}

func (g *grid) sortGroups() {
	byTime := func(a, b int32) int { return cmp.Or(cmp.Compare(g.time(a), g.time(b)), int(a-b)) }
	for _, rows := range g.groups {
		slices.SortFunc(rows, byTime)
	}
}

func (g *grid) atMidnight() bool {
	return all(g.groups, func(rows []int32) bool {
		return all(rows, func(row int32) bool { return g.walls[row]%microsPerDay == 0 })
	})
}

// daily reports whether no key has two times on one date, or close together around a midnight.
func (g *grid) daily() bool {
	for _, rows := range g.groups {
		for i := 1; i < len(rows); i++ {
			a, b := g.walls[rows[i-1]], g.walls[rows[i]]
			if g.time(rows[i-1]) != g.time(rows[i]) && (startOfDay(a) == startOfDay(b) || b-a < microsPerDay/2 && b > a) {
				return false
			}
		}
	}
	return len(g.walls) > len(g.groups)
}

// dropLiveQuotes drops the price at the moment of download, which some vendors
// put after a day's midnight bar.
func (g *grid) dropLiveQuotes() {
	const leastBars = 10
	for i, rows := range g.groups {
		n := len(rows) - 1
		if n >= leastBars && g.walls[rows[n]] != g.walls[rows[n-1]] && startOfDay(g.walls[rows[n]]) == g.walls[rows[n-1]] &&
			all(rows[:n], func(row int32) bool { return g.walls[row]%microsPerDay == 0 }) {
			g.source.drop(dropLive, int(g.lines[rows[n]]), 1)
			g.groups[i] = rows[:n]
		}
	}
}

// checkEpochs finds epochs in a smaller unit than the rest, which land in 1970.
func (g *grid) checkEpochs(c *timeColumn) error {
	const decades = 20 * 365 * float64(microsPerDay)
	for _, rows := range g.groups {
		for i := 1; c.forms[counter] && i < len(rows); i++ {
			if float64(g.walls[rows[i]])-float64(g.walls[rows[i-1]]) > decades {
				return linef(g.lines[rows[i-1]], "the time is decades before the one on line %d; the column seems to mix units, so write all as %s", g.lines[rows[i]], c.name)
			}
		}
	}
	return nil
}

// conflict returns an error if two rows of one time differ in one of the columns.
func (g *grid) conflict(columns []int, a, b int32) error {
	for _, column := range columns {
		x, y := at(g.values(column), a), at(g.values(column), b)
		if cmp.Compare(x, y) == 0 {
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
	seen := map[string]bool{}
	src.Unused = s.names(s.columnsWhere(func(c int) bool {
		numbers, texts := s.content(c)
		wanted := g.byIndex[c] != nil && !g.byIndex[c].lenient || slices.Contains(keys, c)
		first := !seen[s.name(c)]
		seen[s.name(c)] = true
		return !wanted && first && (s.labels[c].text != "" || numbers+texts > 0)
	}))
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
