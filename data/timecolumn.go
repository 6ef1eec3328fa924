package data

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// timeColumn reads the times of a table's rows.
type timeColumn struct {
	notation
	parts      []int // the columns of the date: one, or its year, month and day
	clock      int   // a column with the time of day, or -1
	clockWidth int   // 2, 4 or 6 if that is written without colons

	order    order // given, or settled by the scan
	forms    [shortNamed + 1]bool
	open     []openDate
	openForm form
	zonedAt  int // the first line with a zone
	nakedAt  int // the first line with a time of day and no zone
}

// findTimes picks the column of times: a named one before others, then the one
// that tells most rows apart, then spelled dates before numbers, then the first.
func findTimes(b block) (*timeColumn, bool) {
	var best *timeColumn
	var bestRank []int
	for column := range b.width() {
		cells, naming := b.cells(column), b.timeNaming(column)
		if naming == 0 && column > 1 && !slices.ContainsFunc(cells[:min(len(cells), 5)], isDate) {
			continue
		}
		n, ok := notationOf(cells)
		if !ok || naming == 0 && !b.evidentTimes(column, n) {
			continue
		}
		rank := []int{naming, len(slices.Compact(slices.Sorted(slices.Values(cells)))), -len(n.name)}
		if best == nil || slices.Compare(rank, bestRank) > 0 {
			best, bestRank = &timeColumn{notation: n, parts: []int{column}}, rank
		}
	}
	if best == nil || best.name == years.name {
		if parts := b.dateParts(); parts != nil {
			best = &timeColumn{notation: spelled, parts: parts}
		}
	}
	if best == nil {
		return nil, false
	}
	best.findClock(b)
	return best, true
}

func (b block) width() int {
	return slices.MaxFunc(b.rows, func(x, y record) int { return x.width() - y.width() }).width()
}

func (b block) cells(column int) []string {
	cells := make([]string, len(b.rows))
	for i, row := range b.rows {
		cells[i] = row.cell(column)
	}
	return cells
}

// timeNaming is 2 under a name for times, 1 under one with such a word in it, and else 0.
func (b block) timeNaming(column int) int {
	naming := 0
	for _, row := range b.above {
		name := row.cell(column)
		switch r := parseLabel(name).role; {
		case row.width() < 2:
		case r == roleTime:
			return 2
		case r == roleYear || r == roleMonth || r == roleDay || len(name) < 40 && hasWord(name, timeWords):
			naming = 1
		}
	}
	return naming
}

// evidentTimes reports whether a column is one of times although no name says so.
func (b block) evidentTimes(column int, n notation) bool {
	cells := b.cells(column)
	if n.name == "" && !allDigits(cells[len(cells)-1]) {
		return true
	}
	if parseLabel(b.header().cell(column)).role.isField() && column > 0 {
		return false
	}
	sorted := slices.IsSorted(cells) || slices.IsSortedFunc(cells, func(x, y string) int { return cmp.Compare(y, x) })
	monthly := n.name == yearMonths.name && column == 0 && sorted && allDigits(cells[0])
	return monthly || n.evident && (sorted || column == 0 || n.name == "")
}

// dateParts finds a date spread over three columns.
func (b block) dateParts() []int {
	for _, row := range slices.Backward(b.above) {
		var parts []int
		for _, r := range []role{roleYear, roleMonth, roleDay} {
			if column := row.column(r); column >= 0 {
				parts = append(parts, column)
			}
		}
		if len(parts) > 1 && (&timeColumn{notation: spelled, parts: parts, clock: -1}).reads(b.rows, false) {
			return parts
		}
	}
	if parts := []int{0, 1, 2}; (&timeColumn{notation: spelled, parts: parts, clock: -1}).reads(b.rows, true) {
		return parts
	}
	return nil
}

func (c *timeColumn) reads(rows []record, monthByName bool) bool {
	read := 0
	for _, row := range rows {
		if s, ok := c.stamp(row); ok && (!monthByName || s.form == monthNamed) {
			read++
		}
	}
	return 2*read > len(rows)
}

// findClock finds a column with the time of day, if the dates have none.
func (c *timeColumn) findClock(b block) {
	c.clock = -1
	for _, row := range b.rows {
		if s, _ := c.stamp(row); s.clock != 0 {
			return
		}
	}
	clocks := notation{parse: parseClock}
	for column := range min(b.width(), 20) {
		cells := b.cells(column)
		name := b.header().cell(column)
		longest := len(slices.MaxFunc(cells, func(x, y string) int { return len(x) - len(y) }))
		named := parseLabel(name).role == roleTime || sameName(name, "hour")
		switch {
		case slices.Contains(c.parts, column):
		case clocks.fits(cells) && (named || column == slices.Max(c.parts)+1 || b.timeNaming(column) > 0):
			c.clock = column
			return
		case named && allDigits(cells[0]) && longest <= 6 && !strings.ContainsAny(strings.Join(cells, ""), ".,"):
			c.clock, c.clockWidth = column, longest+longest%2
			return
		}
	}
}

// columns returns all the columns that make up the time.
func (c *timeColumn) columns() []int {
	if c.clock < 0 {
		return c.parts
	}
	return append(slices.Clone(c.parts), c.clock)
}

// text returns a row's date.
func (c *timeColumn) text(row record) string {
	text := row.cell(c.parts[0])
	for _, column := range c.parts[1:] {
		text += "-" + row.cell(column)
	}
	return text
}

func (c *timeColumn) stamp(row record) (stamp, bool) {
	s, ok := c.parse(c.text(row))
	if !ok || c.clock < 0 {
		return s, ok
	}
	text := row.cell(c.clock)
	if c.clockWidth > 0 && len(text) <= c.clockWidth && allDigits(text) {
		text = strings.Repeat("0", c.clockWidth-len(text)) + text + "0000"
		text = text[:2] + ":" + text[2:4] + ":" + text[4:6]
	}
	clock, ok := parseClock(text)
	s.clock, s.offset, s.zoned, s.timed = clock.clock, clock.offset, clock.zoned, true
	return s, ok
}

// add appends a row's time to the grid. An open date gets its midnight later.
func (c *timeColumn) add(g *grid, s stamp, row record) error {
	start := int64(0)
	if s.form >= unordered {
		if len(c.open) == 0 || s.form == unordered {
			c.openForm = s.form
		}
		c.open = append(c.open, openDate{int32(len(g.walls)), [3]int16{int16(s.date[0]), int16(s.date[1]), int16(s.date[2])}})
	} else {
		if s.form == yearFirst && c.order == "ydm" {
			s.date[1], s.date[2] = s.date[2], s.date[1]
		}
		var ok bool
		if start, ok = wall(s.date[0], s.date[1], s.date[2]); !ok {
			return linef(row.line, "there is no such date as %s; correct or remove the row", quoted(c.text(row)))
		}
	}
	c.forms[s.form] = true
	if s.zoned {
		c.zonedAt = cmp.Or(c.zonedAt, row.line)
	} else if s.clock != 0 {
		c.nakedAt = cmp.Or(c.nakedAt, row.line)
	}
	g.walls = push(g.walls, start+s.clock.Microseconds())
	g.offsets = append(g.offsets, int16(s.offset/time.Minute))
	return nil
}

// monthsCovered returns how many months a row stands for if it names no day, and else 0.
func (c *timeColumn) monthsCovered() int {
	months := 0
	for f, seen := range c.forms {
		months = max(months, oneIf(seen)*form(f).months())
	}
	return months
}

var formNames = [...]string{
	yearFirst: "year-month-day", monthNamed: "month by name", monthOnly: "months", shortMonth: "months, two-digit years",
	quarterOnly: "quarters", shortYear: "two-digit years", shortNamed: "month by name, two-digit years",
}

// describe says how the times were written, once they are settled.
func (c *timeColumn) describe() string {
	parts := []string{c.name}
	if len(c.open) > 0 {
		parts = append(parts, strings.NewReplacer("d", "day-", "m", "month-", "y", "year-").Replace(string(c.order)))
		parts[1] = strings.TrimSuffix(parts[1], "-")
	}
	for f, seen := range c.forms {
		if seen && c.name == "" {
			parts = append(parts, formNames[f])
		}
	}
	if c.zonedAt > 0 && !c.forms[counter] {
		parts = append(parts, "with a zone")
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}
