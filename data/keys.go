package data

import (
	"slices"
	"strings"
)

// keyColumn returns the column that says which asset a row belongs to, or -1.
func (s *sheet) keyColumn() int {
	for _, r := range []role{roleAsset, roleName} {
		// In a wide file such a name may be a ticker, over prices.
		if c := s.column(r); c >= 0 && s.holdsKeys(c) {
			return c
		}
	}
	// Without a name, it is a column of words that tells rows of one time apart.
	for _, c := range s.columnsWhere(func(c int) bool { return s.labels[c].role == roleUnknown }) {
		if _, texts := s.content(c); texts < len(s.sample) || isDate(s.sample[0].cell(c)) {
			continue
		}
		first := s.sample[0].cell(c)
		ticker := s.main.line == 0 && looksLikeTicker(first) && all(s.sample, func(row record) bool { return row.cell(c) == first })
		if ticker || s.partsTimes(c) {
			return c
		}
	}
	return -1
}

// holdsKeys tells names and codes from values: those have fractions, or keep
// changing although no time comes twice.
func (s *sheet) holdsKeys(column int) bool {
	switch numbers, texts := s.content(column); {
	case numbers+texts == 0: // perhaps an asset that is listed later
		return !mayBeTicker(strings.ToUpper(s.labels[column].text))
	case numbers == 0:
		return true
	}
	cells := slices.DeleteFunc(block{rows: s.sample}.cells(column), func(cell string) bool { return !isNumber(cell) })
	changes := len(slices.Compact(cells))
	return !s.holdsFractions(column) && (changes <= max(1, len(s.sample)/2) || s.distinctRows(-1) < len(s.sample))
}

func (s *sheet) holdsFractions(column int) bool {
	return slices.ContainsFunc(s.sample, func(row record) bool {
		n, ok := parseNumber(row.cell(column))
		return ok && n.mark != noMark
	})
}

// partsTimes reports whether times repeat in the sample, but never with the same cell in column.
func (s *sheet) partsTimes(column int) bool {
	return s.distinctRows(column) == len(s.sample) && 10*s.distinctRows(-1) <= 9*len(s.sample)
}

// distinctRows counts the sample's rows that differ in their time or in a column, which may be -1.
func (s *sheet) distinctRows(column int) int {
	type key struct {
		stamp
		cell string
	}
	seen := map[key]bool{}
	for _, row := range s.sample {
		t, _ := s.times.stamp(row)
		seen[key{t, row.cell(column)}] = true
	}
	return len(seen)
}
