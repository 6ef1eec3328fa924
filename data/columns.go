package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// valueColumns returns the columns that are not part of the time.
func (s *sheet) valueColumns() []int {
	return s.columnsWhere(func(int) bool { return true })
}

func (s *sheet) columnsWhere(keep func(column int) bool) []int {
	times := s.times.columns()
	var columns []int
	for column := range s.labels {
		if !slices.Contains(times, column) && keep(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// column returns the first column in a role, or -1.
func (s *sheet) column(r role) int {
	if columns := s.columnsWhere(func(c int) bool { return s.labels[c].role == r }); len(columns) > 0 {
		return columns[0]
	}
	return -1
}

// columnsNamed returns the columns that a user's name, or number from 1, stands for.
func (s *sheet) columnsNamed(name string) []int {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold, sameName} {
		if columns := s.columnsWhere(func(c int) bool { return same(s.labels[c].text, name) }); len(columns) > 0 {
			return columns
		}
	}
	n, _ := strconv.Atoi(name)
	return s.columnsWhere(func(c int) bool { return c == n-1 })
}

// fieldsNamed also takes a field's name in any of its spellings, as Volume for Vol.
func (s *sheet) fieldsNamed(name string) []int {
	columns := s.columnsNamed(name)
	if r := parseLabel(name).role; len(columns) == 0 && r.isField() && r != roleOther {
		return s.columnsWhere(func(c int) bool { return s.labels[c].role == r })
	}
	return columns
}

func (s *sheet) namedTwice(name string) error {
	return linef(s.main.line, "two columns are named %s; rename or remove one", quoted(name))
}

// content counts the numbers and the other words in a column of the sample.
func (s *sheet) content(column int) (numbers, texts int) {
	for _, row := range s.sample {
		switch cell := row.cell(column); {
		case isMissing(cell):
		case isNumber(cell):
			numbers++
		default:
			texts++
		}
	}
	return numbers, texts
}

// numericColumns returns the columns that may hold values. A named one may
// still be empty; an unnamed one under a header is a row number or a margin.
func (s *sheet) numericColumns() []int {
	return s.columnsWhere(func(c int) bool {
		numbers, texts := s.content(c)
		switch l := s.labels[c]; {
		case l.role != roleUnknown && !l.role.isField() && !s.onlyNamedLikeAKey(c):
			return false
		case l.text == "" && (numbers == 0 || s.main.line > 0 && (c < s.times.parts[0] || s.main.width() > s.times.parts[0]+1)):
			return false
		case c < s.times.parts[0] && (hasWord(l.text, indexWords) || c == 0 && s.countsRows(c)) && !s.holdsFractions(c):
			return false
		}
		return numbers >= texts
	})
}

// onlyNamedLikeAKey reports whether a column holds values although its name is
// one for times or for assets, as with Stock beside Bond, or the tickers COIN and DT.
func (s *sheet) onlyNamedLikeAKey(column int) bool {
	l := s.labels[column]
	if l.role != roleTime && l.role != roleAsset && looksLikeTicker(l.text) {
		return true
	}
	first, _ := parseNumber(s.usual.cell(column))
	return !s.holdsKeys(column) && first.value < leastEpoch && (l.role != roleTime || len(l.text) < len("time") || looksLikeTicker(l.text))
}

// countsRows reports whether a column just numbers the rows, up or down.
func (s *sheet) countsRows(column int) bool {
	steps := 0
	for i := 1; i < len(s.sample); i++ {
		a, _ := strconv.Atoi(s.sample[i-1].cell(column))
		if b, err := strconv.Atoi(s.sample[i].cell(column)); err == nil && (b-a == 1 || a-b == 1) {
			steps++
		}
	}
	return steps > 0 && 10*steps >= 9*(len(s.sample)-1)
}

// name returns a column's name for messages.
func (s *sheet) name(column int) string {
	if text := s.labels[column].text; text != "" {
		return fmt.Sprintf("%.60s", text)
	}
	return strconv.Itoa(column + 1)
}

func (s *sheet) names(columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = s.name(column)
	}
	return names
}
