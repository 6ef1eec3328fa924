package data

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// formulaStarts are the characters with which a spreadsheet starts a formula.
const formulaStarts = "=+-@\t\r"

// SafeCell returns text as a CSV cell that a spreadsheet shows and does not
// run: a leading apostrophe guards what would start a formula. This package's
// readers take it off again.
func SafeCell(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

func needsGuard(text string) bool {
	rest := strings.TrimLeft(text, " ")
	return rest != "" && (rest[0] == '\'' || strings.IndexByte(formulaStarts, rest[0]) >= 0)
}

// clean takes off what spreadsheets and web pages put around a cell's value.
func clean(cell string) string {
	if cell == "" || isPlain(cell[0]) && isPlain(cell[len(cell)-1]) {
		return cell
	}
	cell = strings.TrimFunc(cell, isInvisible)
	if r, _ := utf8.DecodeRuneInString(cell); r >= '０' && r <= '９' {
		return norm.NFKC.String(cell)
	}
	if rest, ok := strings.CutPrefix(cell, "'"); ok {
		if needsGuard(rest) {
			return rest
		}
		return strings.TrimSuffix(rest, "'")
	}
	if s := strings.TrimPrefix(cell, "="); len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		return strings.TrimFunc(s[1:len(s)-1], isInvisible)
	}
	return cell
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isPlain(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isInvisible(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r)
}

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// fold lowers the case of text and takes off its accents.
func fold(text string) string {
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

// wordSet returns the set of the folded words in text.
func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(fold(text)) {
		set[word] = true
	}
	return set
}

// printable replaces whatever could steer a terminal or reorder its text.
func printable(text string) string {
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
