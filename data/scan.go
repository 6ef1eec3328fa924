package data

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Why rows are dropped.
const (
	dropTitle   = "above the table"
	dropFooter  = "below the table"
	dropText    = "text or a comment"
	dropHeader  = "a repeat of the header"
	dropEmpty   = "empty"
	dropLive    = "a live quote, not a bar"
	dropEvent   = "a dividend or split notice"
	dropCut     = "cut short at the end of the file"
	dropNoPrice = "no price"
	dropZero    = "a price of 0 on a day without trading"
	dropRepeat  = "an exact duplicate"
	dropRounded = "a duplicate but for rounding"
	dropLength  = "a bar of another length"
)

var (
	errNoPrices = errors.New("no row has a price")
	errEnd      = errors.New("the table ends here")
	eventWords  = wordSet(`dividend dividends dividende dividendo split splits distribution gain gains`)
)

// scanner reads the wanted columns of a sheet's rows into a grid.
type scanner struct {
	*sheet
	*grid
	rows     *records
	keys     []int // the columns that tell apart rows of one time
	twins    []int // other columns of dates, which must agree with the time
	groupOf  map[string]int
	parsed   []number
	previous int // the number of cells in the last good row

	// Rows without a time are a footer if no dated row follows them.
	undated, firstUndated int
	withNumbers           int
	unless                error // what they are otherwise
}

// scan reads the whole text.
func (s *sheet) scan(text io.Reader, g *grid, keys []int) error {
	sc := &scanner{sheet: s, grid: g, rows: newRecords(text, s.dialect), keys: keys, twins: s.twinColumns(),
		groupOf: map[string]int{}, parsed: make([]number, len(g.columns))}
	g.source.drop(dropTitle, 1, len(s.title))
	for _, row := range s.within {
		g.source.drop(dropText, row.line, 1)
	}
	for {
		row, err := sc.rows.next()
		if err == nil && row.line >= s.firstLine {
			err = sc.row(row)
		}
		if errors.Is(err, errEnd) {
			err = sc.skipRest()
		}
		if errors.Is(err, io.EOF) {
			g.source.drop(dropFooter, sc.firstUndated, sc.undated)
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (sc *scanner) skipRest() error {
	for {
		sc.undated++
		if _, err := sc.rows.next(); err != nil {
			return err
		}
	}
}

// twinColumns finds the dates of tables set side by side.
func (s *sheet) twinColumns() []int {
	lead := s.times.parts[0]
	return s.columnsWhere(func(c int) bool {
		l := s.labels[c]
		alike := l.text == "" || s.main.cell(c) == s.main.cell(lead) || l.role == roleTime && strings.HasPrefix(l.text, s.labels[lead].text+".")
		return c > lead+1 && alike && isDate(s.sample[0].cell(c)) && isNumber(s.sample[0].cell(c+1)) && s.main.line > 0
	})
}

func (sc *scanner) row(row record) error {
	stamp, ok := sc.times.stamp(row)
	if !ok {
		return sc.undatedRow(row)
	}
	if sc.unless != nil {
		return sc.unless
	}
	if sc.undated > 0 {
		sc.source.drop(dropText, sc.firstUndated, sc.undated)
		sc.undated = 0
	}
	if reason, err := sc.parseRow(row); err != nil || reason != "" {
		sc.source.drop(reason, row.line, 1)
		return err
	}
	if (len(sc.lines)+1)*len(sc.columns) > MaxValues {
		return fmt.Errorf("the file is past the limit of %d million values; choose some assets with --asset", MaxValues/1_000_000)
	}
	if err := sc.addKey(row); err != nil {
		return err
	}
	if err := sc.times.add(sc.grid, stamp, row); err != nil {
		return err
	}
	for i, c := range sc.columns {
		if err := c.add(sc.parsed[i], row); err != nil {
			return err
		}
	}
	for _, t := range sc.tracks {
		t.add(len(sc.lines), row)
	}
	sc.lines, sc.previous = append(sc.lines, int32(row.line)), len(row.cells)
	return nil
}

// parseRow reads a dated row's numbers, or says why it is no row of the table.
func (sc *scanner) parseRow(row record) (dropped string, err error) {
	if sc.rows.unended() && sc.cutShort(row) {
		return dropCut, nil
	}
	for i, c := range sc.columns {
		cell := row.cell(c.index)
		n, ok := parseNumber(cell)
		if !ok {
			n = number{value: math.NaN()}
			if err == nil && !c.lenient && (!isMissing(cell) || sc.strict && strings.HasPrefix(cell, "#")) {
				err = linef(row.line, "%s in column %s is not a number; correct the cell, or empty it if the value is missing", quoted(cell), c.name)
			}
		}
		sc.parsed[i] = n
	}
	if err == nil {
		err = sc.checkShape(row)
	}
	if (err != nil || row.width() < len(sc.labels)/2) && slices.ContainsFunc(row.cells, func(cell string) bool { return hasWord(cell, eventWords) }) {
		return dropEvent, nil
	}
	return "", err
}

// cutShort reports whether a last line lacks cells, or the last digits of its last price.
func (sc *scanner) cutShort(row record) bool {
	if len(row.cells) != sc.previous {
		return len(row.cells) < sc.previous
	}
	last := sc.columns[len(sc.columns)-1]
	n, _ := parseNumber(row.cell(last.index))
	return sc.prices && len(sc.groups) == 1 && !last.lenient && last.index == len(row.cells)-1 &&
		allDigits(row.cell(last.index)) && n.value > 0 && n.value < last.values[len(last.values)-1]/5
}

// checkShape refuses a row whose cells may have slipped into other columns.
func (sc *scanner) checkShape(row record) error {
	header, named := len(sc.main.cells), sc.main.width()
	if sc.main.line == 0 {
		header, named = len(sc.usual.cells), sc.usual.width()
	}
	if len(row.cells) > header && (slices.ContainsFunc(row.cells[named:], isNumber) || row.width() > header && sc.slipped(row)) {
		return linef(row.line, "the row has %d cells where %d are expected; quote any number that has a %s in it", len(row.cells), header, sc.dialect.name)
	}
	if len(row.cells) < named && len(row.cells) < len(sc.usual.cells) && row.width() > len(sc.times.columns()) {
		if sc.slipped(row) {
			return linef(row.line, "the row has %d cells where %d are expected; complete or remove it", len(row.cells), named)
		}
		sc.shortRows++
	}
	for _, c := range sc.twins {
		if date := sc.times.text(row); row.cell(c) != date && row.cell(c) != "" {
			return sc.sideBySide(row, c)
		}
	}
	return nil
}

func (sc *scanner) sideBySide(row record, twin int) error {
	return linef(row.line, "the tables side by side have different dates (%s and %s); save each in a file of its own",
		quoted(sc.times.text(row)), quoted(row.cell(twin)))
}

// slipped reports whether a row's values are far from the last row's, as they
// are when a cell is lost or gained in the middle rather than at the end.
func (sc *scanner) slipped(row record) bool {
	if !sc.prices {
		return false
	}
	for i, c := range sc.columns {
		usual, _ := parseNumber(sc.usual.cell(c.index))
		last, now := usual.value, sc.parsed[i].value
		if len(c.values) > 0 {
			last = c.values[len(c.values)-1]
		}
		lost := c.index >= len(row.cells) && sc.labels[c.index].role.isPrice() && sc.labels[c.index].owner == ""
		far := len(sc.groups) <= 1 && last > 0 && (now > 1.25*last || now < 0.8*last)
		if !c.lenient && (lost || far) {
			return true
		}
	}
	return false
}

func (sc *scanner) addKey(row record) error {
	group := 0
	if len(sc.keys) > 0 || len(sc.groups) == 0 {
		key := ""
		for _, c := range sc.keys {
			key += row.cell(c) + "\x00"
		}
		key = strings.ToUpper(norm.NFKC.String(key)) // AAPL and aapl are one asset
		var seen bool
		if group, seen = sc.groupOf[key]; !seen {
			if group = len(sc.groups); group >= sc.maxGroups {
				return errTooManyAssets
			}
			names := make([]string, len(sc.keys))
			for i, c := range sc.keys {
				names[i] = printable(row.cell(c))
			}
			sc.groupOf[key], sc.groups, sc.groupKeys = group, append(sc.groups, nil), append(sc.groupKeys, names)
		}
	}
	sc.groups[group] = append(sc.groups[group], int32(len(sc.lines)))
	return nil
}
