package data

import (
	"fmt"
	"slices"
	"strings"
)

// This file finds the prices where no column is named as one.

// headlessQuotes reads a lone price, or four that behave as open, high, low and close.
func (s *sheet) headlessQuotes(numeric []int) ([]quote, error) {
	switch {
	case len(numeric) == 0:
		return nil, errNoPrices
	case len(numeric) == 1:
		return []quote{priceOnly("", numeric[0])}, nil
	case len(numeric) >= 4 && s.isBar(numeric[:4]) && s.opensFirst(numeric[0], numeric[3]) &&
		!slices.ContainsFunc(numeric[4:], func(c int) bool { return s.shadows(c, numeric[3]) }):
		return []quote{{price: numeric[3], raw: -1, open: numeric[0], high: numeric[1], low: numeric[2], volume: -1}}, nil
	}
	return nil, fmt.Errorf("there is no header, so %w", s.whichPrice(numeric))
}

// wideQuotes reads each column as an asset, unless they look like fields of one.
func (s *sheet) wideQuotes(numeric []int, wanted []string) ([]quote, error) {
	assets, fields := s.sortWide(numeric)
	named := len(wanted) > 0 && all(wanted, func(name string) bool { return len(s.columnsNamed(name)) > 0 })
	if vague := all(fields, func(c int) bool { return vagueNames[fold(s.labels[c].text)] }); vague && (named || len(assets) > 1) {
		assets, fields = slices.Sorted(slices.Values(append(assets, fields...))), nil
	}
	switch {
	case len(assets)+len(fields) == 0 && s.column(roleReturn) >= 0:
		return nil, fmt.Errorf("column %s %w", s.name(s.column(roleReturn)), errReturns)
	case len(numeric) == 0:
		return nil, errNoPrices
	case len(assets) == 0 || len(fields) > 0 && !named || len(assets) > 1 && s.keyColumn() >= 0:
		return nil, fmt.Errorf("no column is named as a close, so %w", s.whichPrice(numeric))
	case len(assets) > 1 && !named && !s.areAssets(assets):
		return nil, s.notUnderstood(assets)
	}
	return s.asAssets(assets), nil
}

func (s *sheet) asAssets(columns []int) []quote {
	quotes := make([]quote, len(columns))
	for i, c := range columns {
		quotes[i] = priceOnly(s.labels[c].text, c)
	}
	return quotes
}

// mayBeLowerCaseTickers reports whether the names of a bar's prices could as well be
// tickers, as low and last can among aapl and msft. In capitals they are taken for tickers.
func (s *sheet) mayBeLowerCaseTickers(numeric []int) bool {
	const longestTicker = 5
	fields, tickers := 0, 0
	for _, c := range numeric {
		l := s.labels[c]
		lower := l.text == strings.ToLower(l.text)
		switch {
		case l.role == roleUnknown:
			tickers += oneIf(lower && len(l.text) <= longestTicker && s.holdsFractions(c))
		case !l.role.isField() || l.role >= roleVolume || vagueNames[l.text]:
		case lower && len(l.text) > 1 && mayBeTicker(strings.ToUpper(l.text)):
			fields++
		default:
			return false
		}
	}
	return fields > 0 && tickers >= fields && s.keyColumn() < 0
}

// quotesInDoubt takes the columns for assets only on the user's word.
func (s *sheet) quotesInDoubt(numeric []int, wanted []string) ([]quote, error) {
	if len(wanted) > 0 && slices.ContainsFunc(numeric, func(c int) bool { return isChosen(s.labels[c].text, wanted) }) {
		return s.asAssets(numeric), nil
	}
	return nil, linef(s.main.line, "the names may be tickers or the fields of one asset, so %v, or name the columns that are assets with --asset", s.whichPrice(numeric))
}

// sortWide tells the columns that may be assets from those named as prices of
// a bar. Volumes, changes and the like are neither.
func (s *sheet) sortWide(numeric []int) (assets, fields []int) {
	known, plain := s.fields(), map[string]bool{}
	for _, c := range numeric {
		plain[s.labels[c].text] = true
	}
	has := func(r role, owner string) bool { _, ok := known[label{role: r, owner: owner}]; return ok }
	for _, c := range numeric {
		l := s.labels[c]
		ranged := has(roleHigh, l.owner) && has(roleLow, l.owner)
		switch {
		case !l.role.isField():
			assets = append(assets, c)
		case l.owner != "" && !ranged && !plain[l.owner]: // High Yield, but not SPY Volume beside SPY
			assets = append(assets, c)
		case mayBeTicker(l.text) && !ranged && l.role != roleSide: // LOW, OPEN
			assets = append(assets, c)
		case l.role < roleVolume:
			fields = append(fields, c)
		}
	}
	return assets, fields
}

func (s *sheet) notUnderstood(columns []int) error {
	garbled := func(r rune) bool {
		return r >= '¡' && r <= '¿' || r >= 'Ð' && r <= 'Ø' || strings.ContainsRune("‚ƒ†‡ˆ‰\ufffd", r)
	}
	if strings.ContainsFunc(strings.Join(s.main.cells, ""), garbled) {
		return linef(s.main.line, "the header is not understood, and may be in another encoding (%s); "+
			"name it as in --encoding gbk (or shift_jis, euc-kr, windows-1251), save the file as UTF-8, or give the price's number with --price-column", quoted(strings.Join(s.main.cells, ",")))
	}
	return linef(s.main.line, "the header is not understood, so %v, or name the columns that are assets with --asset", s.whichPrice(columns))
}
