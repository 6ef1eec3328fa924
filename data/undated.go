package data

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// undatedRow passes over comments and footers, and stops at a bar with a bad date.
func (sc *scanner) undatedRow(row record) error {
	if reason := sc.harmless(row); reason != "" {
		sc.source.drop(reason, row.line, 1)
		return nil
	}
	if i := slices.IndexFunc(sc.twins, func(c int) bool { return isDate(row.cell(c)) }); i >= 0 {
		return sc.sideBySide(row, sc.twins[i])
	}
	if sc.undated++; sc.undated == 1 {
		sc.firstUndated = row.line
	}
	const longestFooter = 20
	date := sc.times.text(row)
	numbers := slices.ContainsFunc(sc.columns, func(c *numberColumn) bool { return isNumber(row.cell(c.index)) })
	sc.withNumbers += oneIf(numbers)
	switch {
	case sc.unless != nil && !errors.Is(sc.unless, errEnd) && sc.withNumbers > longestFooter:
		return sc.unless
	case sc.unless != nil:
	case isHeaderRow(row):
		sc.unless = linef(row.line, "a second table starts here, under another header; save each in a file of its own")
		if sc.prices && (block{above: sc.header}).headed(role.isPrice) && !row.names(role.isPrice) {
			sc.unless = errEnd
		}
	case botched(date) || numbers && isDate(date):
		return sc.badTime(row)
	case numbers:
		sc.unless = sc.badTime(row)
	}
	return nil
}

// harmless returns why a row without a time can go, wherever it stands.
func (sc *scanner) harmless(row record) string {
	sameRow := func(h record) bool {
		return slices.EqualFunc(h.cells[:h.width()], row.cells[:row.width()], strings.EqualFold)
	}
	_, clockOnly := parseClock(sc.times.text(row))
	switch {
	case all(row.cells, isMissing):
		return dropEmpty
	case slices.ContainsFunc(sc.header, sameRow):
		return dropHeader
	case isComment(row):
		return dropText
	case clockOnly && len(sc.lines) == 0:
		return dropLive
	case sc.rows.unended() && len(row.cells) < sc.previous && isDigit((row.cell(0) + " ")[0]):
		return dropCut
	}
	return ""
}

// botched tells a mistyped date from the words of a footer.
func botched(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		digits += oneIf(unicode.IsDigit(r))
		letters += oneIf(unicode.IsLetter(r))
	}
	return digits >= 5 && letters <= 4
}

func (sc *scanner) badTime(row record) error {
	cells := func(r record) string {
		var parts []string
		for _, c := range sc.times.columns() {
			parts = append(parts, r.cell(c))
		}
		return quoted(strings.Join(parts, " "))
	}
	return linef(row.line, "%s in column %s is not a date like %s; correct or remove the row",
		cells(row), sc.name(sc.times.parts[0]), cells(sc.sample[0]))
}
