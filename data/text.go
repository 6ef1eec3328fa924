package data

import (
	"strings"
	"unicode"
)

// formulaStarts are the characters with which a spreadsheet starts a formula.
const formulaStarts = "=+-@\t\r"

// SafeCell returns text as a CSV cell that a spreadsheet shows and does not
// run: a leading apostrophe guards what would start a formula. This package's
// readers take it off again.
func SafeCell(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.IndexByte(formulaStarts, text[0]) >= 0
}

// printable replaces whatever could steer a terminal or reorder its text.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
