// Package celltext cleans and folds the text of cells.
package celltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// formulaStarts are the characters with which a spreadsheet starts a formula.
const formulaStarts = "=+-@\t\r"

// NeedsGuard reports whether a spreadsheet would run text, or take its first character for a guard.
func NeedsGuard(text string) bool {
	rest := strings.TrimLeft(text, " ")
	return rest != "" && (rest[0] == '\'' || strings.IndexByte(formulaStarts, rest[0]) >= 0)
}

// Clean takes off what spreadsheets and web pages put around a cell's value.
func Clean(cell string) string {
	if cell == "" || IsPlain(cell[0]) && IsPlain(cell[len(cell)-1]) {
		return cell
	}
	cell = strings.TrimFunc(cell, IsInvisible)
	if r, _ := utf8.DecodeRuneInString(cell); r >= '０' && r <= '９' {
		return norm.NFKC.String(cell)
	}
	if rest, ok := strings.CutPrefix(cell, "'"); ok {
		if NeedsGuard(rest) {
			return rest
		}
		return strings.TrimSuffix(rest, "'")
	}
	if s := strings.TrimPrefix(cell, "="); len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		return strings.TrimFunc(s[1:len(s)-1], IsInvisible)
	}
	return cell
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsPlain reports whether c is an ASCII digit or letter.
func IsPlain(c byte) bool { return IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsInvisible reports whether r is a space, a control or a format character.
func IsInvisible(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
}

// AllDigits reports whether text has digits, and nothing else.
func AllDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// Fold lowers the case of text and takes off its accents.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == 'ı':
			return 'i'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// WordSet returns the set of the folded words in text.
func WordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(Fold(text)) {
		set[word] = true
	}
	return set
}

// Printable replaces whatever could steer a terminal or reorder its text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
