package data

import (
	"slices"
	"strings"
	"unicode"
)

// label is a column's name, and what it says.
type label struct {
	text  string
	role  role
	owner string // the asset, where a field's name has one, as in AAPL.Close
}

// word is a folded word of a name, and its place there.
type word struct {
	text       string
	start, end int
}

// words splits a name at punctuation and where camel case turns.
func words(name string) []word {
	var list []word
	start, lower := -1, false
	for i, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Mn, r)
		if start >= 0 && (!inWord || lower && unicode.IsUpper(r)) {
			list = append(list, word{fold(name[start:i]), start, i})
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		lower = unicode.IsLower(r)
	}
	return list
}

func joined(list []word) string {
	var b strings.Builder
	for _, w := range list {
		b.WriteString(w.text)
	}
	return b.String()
}

// sameName compares names as people do, without case, accents or punctuation.
func sameName(a, b string) bool {
	key := joined(words(a))
	return strings.EqualFold(a, b) || key != "" && key == joined(words(b))
}

func hasWord(name string, set map[string]bool) bool {
	return slices.ContainsFunc(words(name), func(w word) bool { return set[w.text] })
}

// parseLabel works out what a header's cell names.
func parseLabel(name string) label {
	l := label{text: printable(name)}
	if len(name) > 200 {
		return l
	}
	list := words(name)
	if l.role = roles[joined(list)]; l.role == roleUnknown {
		l.role = roles[joined(withoutNoise(list))]
	}
	switch {
	case strings.Contains(name, "%"):
		l.role = roleOther
	case l.role == roleUnknown && len(list) > 1:
		l.role, l.owner = ownedField(name, list)
	}
	return l
}

// withoutNoise drops the numbering before a name and the units after it, as in "4a. close (USD)".
func withoutNoise(list []word) []word {
	if len(list) > 1 && len(list[0].text) <= 2 && isDigit((list[0].text + " ")[0]) && list[1].start-list[0].end == 2 {
		list = list[1:]
	}
	for len(list) > 1 {
		last := list[len(list)-1].text
		if !unitWords[last] && (len(last) < 2 || !currencies[last]) && (len(last) != 1 || !allDigits(last)) {
			break
		}
		list = list[:len(list)-1]
	}
	return list
}

// ownedField splits a name such as "AAPL Adj Close" or "Close_AAPL" into a field and its asset.
func ownedField(name string, list []word) (role, string) {
	const longestField, sentence = 3, 6
	trim := func(owner string) string { return printable(strings.Trim(owner, " _.-:|/,'\"()[]")) }
	field := func(part []word) role {
		if r := roles[joined(part)]; r.isField() && r != roleSide {
			return r
		}
		return roleUnknown
	}
	found, owner := roleUnknown, ""
	for n := min(longestField, len(list)-1); n >= 1 && found == roleUnknown; n-- {
		first, rest := field(list[:n]), len(list)-n
		if (first == roleClose || first == roleAdjusted) && len(list) >= sentence {
			return first, "" // a name followed by its explanation
		}
		if found = field(list[rest:]); found != roleUnknown {
			owner = trim(name[:list[rest].start])
		}
		// Of two readings, as in Close_LOW, the asset is the part in capitals.
		if after := trim(name[list[n-1].end:]); first != roleUnknown && (found == roleUnknown || looksLikeTicker(after) && !looksLikeTicker(owner)) {
			found, owner = first, after
		}
	}
	ticker := looksLikeTicker(owner) && !looksLikeTicker(name)
	if found != roleUnknown && !ticker && hasWord(owner, derivedWords) {
		return roleOther, ""
	}
	return found, owner
}

// looksLikeTicker reports whether a name is written like AAPL, BRK.B, ^GSPC or 7203.
func looksLikeTicker(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsLower(r) })
}

// mayBeTicker reports whether a field's name could be an asset's, as LOW can and PX_LAST cannot.
func mayBeTicker(name string) bool { return len(name) <= 4 && looksLikeTicker(name) }
