package data

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// sheet is the layout of a file's table, as its first rows show it.
type sheet struct {
	dialect
	times     *timeColumn
	header    []record // the rows between any title and the data, as written
	main      record   // the one of them that names the columns, lined up with the data
	labels    []label  // for each column
	firstLine int      // of the data
	within    []record // rows of the header that name nothing, such as units
	title     []record // rows of text over the header
	sample    []record // the first rows with a time
	usual     record   // one of them with the usual number of cells
	marks     markEvidence
}

func newSheet(rows []record, b block, d dialect, times *timeColumn) *sheet {
	s := &sheet{dialect: d, times: times}
	for _, row := range b.rows {
		if _, ok := times.stamp(row); ok {
			s.sample = append(s.sample, row)
		}
	}
	if len(s.sample) == 0 {
		return nil
	}
	bySize := slices.SortedStableFunc(slices.Values(s.sample), func(a, b record) int {
		return cmp.Or(len(b.cells)-len(a.cells), b.width()-a.width())
	})
	s.usual = bySize[(len(bySize)-1)/2]
	start := slices.IndexFunc(rows, func(row record) bool { return row.line == s.sample[0].line })
	for start > 0 && (s.belongsToData(rows[start-1]) || start > 1 && isHeaderRow(rows[start-2]) && botched(s.times.text(rows[start-1]))) {
		start--
	}
	s.firstLine = rows[start].line
	s.readHeader(rows[:start])
	s.marks = s.sampleMarks()
	return s
}

// belongsToData tells a first row without a price, or with a bad date, from a header.
func (s *sheet) belongsToData(row record) bool {
	if _, ok := s.times.stamp(row); ok {
		return row.width() > 1 || len(row.cells) > 1
	}
	if isColumnNumbers(row) || isComment(row) {
		return isComment(row) && !record{cells: row.cells[1:]}.names(role.isField)
	}
	if isHeaderRow(row) {
		return false
	}
	numbers, fractions := 0, 0
	for _, cell := range row.cells {
		if n, ok := parseNumber(cell); ok {
			numbers++
			fractions += min(1, int(n.mark))
		}
	}
	return 2*numbers >= s.usual.width() && (fractions > 0 || strings.ContainsAny(s.times.text(row), "0123456789"))
}

// checkEra refuses years of the Buddhist era, which would pass for far ones with other weekdays and leap years.
func (s *sheet) checkEra() error {
	const ahead, oldest = 543, 1900
	buddhist := func(row record) bool {
		t, _ := s.times.stamp(row)
		year := slices.Max(t.date[:]) - ahead
		return year >= oldest && year <= thisYear+1
	}
	if !all(s.sample, buddhist) {
		return nil
	}
	return linef(s.sample[0].line, "%s is centuries ahead; if the years are Buddhist, take %d from each", quoted(s.times.text(s.sample[0])), ahead)
}

// isColumnNumbers recognises the 0,1,2 that pandas writes over columns without names.
func isColumnNumbers(row record) bool {
	cells := row.cells
	if cells[0] == "" {
		cells = cells[1:]
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return len(row.cells) > 1
}
