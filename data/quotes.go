package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// quote is the set of columns that hold one asset's bars, or every asset's in
// a long file. An absent column is -1.
type quote struct {
	name                    string // empty if the header gives none
	price                   int
	raw                     int // the close that price is an adjustment of
	open, high, low, volume int
	features                []int
}

func priceOnly(name string, column int) quote {
	return quote{name: name, price: column, raw: -1, open: -1, high: -1, low: -1, volume: -1}
}

var errReturns = errors.New("holds returns, not prices; compound them into an index, or give the prices they came from")

// keyColumn returns the column that says which asset a row belongs to, or -1.
func (s *sheet) keyColumn() int {
	for _, r := range []role{roleAsset, roleName} {
		// In a wide file such a name may be a ticker, over prices.
		if c := s.column(r); c >= 0 && !s.holdsFractions(c) {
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

func (s *sheet) holdsFractions(column int) bool {
	return slices.ContainsFunc(s.sample, func(row record) bool {
		n, ok := parseNumber(row.cell(column))
		return ok && n.mark != noMark
	})
}

// partsTimes reports whether times repeat in the sample, but never with the same cell in column.
func (s *sheet) partsTimes(column int) bool {
	times, pairs := map[stamp]bool{}, map[string]bool{}
	for _, row := range s.sample {
		t, _ := s.times.stamp(row)
		times[t], pairs[fmt.Sprint(t, row.cell(column))] = true, true
	}
	return len(pairs) == len(s.sample) && 10*len(times) <= 9*len(s.sample)
}

// quotes finds the columns of prices, leaving out those that are features.
func (s *sheet) quotes(o Options, features []int) ([]quote, error) {
	numeric := slices.DeleteFunc(s.numericColumns(), func(c int) bool { return slices.Contains(features, c) })
	s.readLetters(numeric)
	switch {
	case o.PriceColumn != "":
		return s.chosenQuotes(o.PriceColumn)
	case s.main.line == 0:
		return s.headlessQuotes(numeric)
	}
	if prices := s.namedPrices(numeric); len(prices) > 0 {
		return s.fieldQuotes(prices)
	}
	return s.wideQuotes(numeric, o.Assets)
}

// readLetters understands a header of O, H, L and C, which could also be four tickers.
func (s *sheet) readLetters(numeric []int) {
	var bar []int
	for _, letter := range []string{"o", "h", "l", "c"} {
		if i := slices.IndexFunc(numeric, func(c int) bool { return strings.EqualFold(s.labels[c].text, letter) }); i >= 0 {
			bar = append(bar, numeric[i])
		}
	}
	if len(bar) == 4 && s.isBar(bar) {
		for i, r := range []role{roleOpen, roleHigh, roleLow, roleClose} {
			s.labels[bar[i]].role = r
		}
	}
}

// namedPrices returns the columns named as prices, unless the names are better read as assets'.
func (s *sheet) namedPrices(numeric []int) []int {
	prices := s.columnsWhere(func(c int) bool { return s.labels[c].role.isPrice() })
	plain := slices.DeleteFunc(slices.Clone(prices), func(c int) bool { return s.labels[c].owner != "" })
	tickers, fields, unknown := 0, 0, 0
	for _, c := range numeric {
		l := s.labels[c]
		fields += oneIf(l.role.isField() && l.owner == "")
		unknown += oneIf(l.role == roleUnknown || l.owner != "")
		tickers += oneIf(l.role == roleUnknown && looksLikeTicker(l.text))
	}
	if len(plain) > 0 {
		mayBeAsset := func(c int) bool {
			l := s.labels[c]
			return l.role > roleClose && looksLikeTicker(l.text) && tickers >= fields || vagueNames[fold(l.text)] && unknown > 0 && fields == len(plain)
		}
		if all(plain, mayBeAsset) && s.keyColumn() < 0 {
			return nil
		}
		return plain
	}
	// "Gold Price" beside "High Yield" is an asset's whole name; beside "Gold Open" it is a field.
	priced := map[string]bool{}
	for _, c := range prices {
		priced[s.labels[c].owner] = true
	}
	companion := func(c int) bool { return priced[s.labels[c].owner] && !s.labels[c].role.isPrice() }
	if len(priced) < len(prices) || slices.ContainsFunc(numeric, companion) || all(numeric, func(c int) bool { return s.labels[c].role.isPrice() }) {
		return prices
	}
	return nil
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// fieldQuotes takes each owner's best price column.
func (s *sheet) fieldQuotes(prices []int) ([]quote, error) {
	var owners []string
	byOwner := map[string][]int{}
	for _, c := range prices {
		owner := s.labels[c].owner
		if byOwner[owner] == nil {
			owners = append(owners, owner)
		}
		byOwner[owner] = append(byOwner[owner], c)
	}
	if len(owners) > 1 && slices.ContainsFunc(owners, func(owner string) bool { return hasWord(owner, sideWords) && !looksLikeTicker(owner) }) {
		return nil, s.whichPrice(prices)
	}
	fields := s.fields()
	quotes := make([]quote, len(owners))
	for i, owner := range owners {
		columns := byOwner[owner]
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(s.labels[a].role, s.labels[b].role) })
		if len(columns) > 1 && s.labels[columns[0]].role == s.labels[columns[1]].role {
			return nil, s.whichPrice(columns[:2])
		}
		quotes[i] = s.quoteAround(columns[0], fields)
		// Beside a high and a low, a vague name such as Value may well be the turnover.
		if q := quotes[i]; s.labels[q.price].role == rolePrice && q.high >= 0 && s.farFrom(q.price, q.high) {
			return nil, s.whichPrice(s.numericColumns())
		}
	}
	return quotes, nil
}

// fields maps each owner and role to its first column.
func (s *sheet) fields() map[label]int {
	fields := map[label]int{}
	for _, c := range slices.Backward(s.valueColumns()) {
		fields[label{role: s.labels[c].role, owner: s.labels[c].owner}] = c
	}
	return fields
}

// quoteAround gathers the fields that go with a price column.
func (s *sheet) quoteAround(price int, fields map[label]int) quote {
	l := s.labels[price]
	find := func(wanted ...role) int {
		for _, r := range wanted {
			if c, ok := fields[label{role: r, owner: l.owner}]; ok {
				return c
			}
		}
		return -1
	}
	q := priceOnly(l.owner, price)
	if sideWords[fold(l.owner)] && !looksLikeTicker(l.owner) {
		q.name = ""
	}
	if l.role == roleUnknown && find(roleOpen, roleHigh, roleLow) < 0 {
		q.name = l.text
	}
	if l.role.isField() && !l.role.isPrice() || l.role == roleUnknown {
		return q
	}
	q.open, q.high, q.low, q.volume = find(roleOpen), find(roleHigh), find(roleLow), find(roleVolume)
	if l.role == roleAdjusted {
		if q.raw = find(roleClose, roleLast, rolePrice); q.raw < 0 && find(roleAdjustedOpen) >= 0 {
			q.open, q.high, q.low = find(roleAdjustedOpen), -1, -1
		}
	}
	return q
}

// chosenQuotes follows --price-column.
func (s *sheet) chosenQuotes(name string) ([]quote, error) {
	columns := s.columnsNamed(name)
	if r := parseLabel(name).role; len(columns) == 0 && r.isField() {
		columns = s.columnsWhere(func(c int) bool { return s.labels[c].role == r })
	}
	if len(columns) == 0 {
		return nil, usagef("--price-column %s is none of the columns: %s", quoted(name), listed(s.names(s.valueColumns()), 12))
	}
	fields := s.fields()
	quotes := make([]quote, len(columns))
	for i, c := range columns {
		quotes[i] = s.quoteAround(c, fields)
		if i > 0 && quotes[i].name == quotes[0].name {
			return nil, s.whichPrice(columns)
		}
	}
	return quotes, nil
}

func (s *sheet) whichPrice(columns []int) error {
	choices := make([]string, len(columns))
	for i, c := range columns {
		choices[i] = fmt.Sprint(c + 1)
		if s.labels[c].text != "" {
			choices[i] += " " + quoted(s.labels[c].text)
		}
	}
	return fmt.Errorf("cannot tell which column is the price (%s); choose by name or number with --price-column", listed(choices, 8))
}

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
	quotes := make([]quote, len(assets))
	for i, c := range assets {
		quotes[i] = priceOnly(s.labels[c].text, c)
	}
	return quotes, nil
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
		case looksLikeTicker(l.text) && len(l.text) <= 4 && !ranged && l.role != roleSide: // LOW, OPEN
			assets = append(assets, c)
		case l.role < roleVolume:
			fields = append(fields, c)
		}
	}
	return assets, fields
}

func (s *sheet) notUnderstood(columns []int) error {
	if strings.ContainsFunc(strings.Join(s.main.cells, ""), func(r rune) bool { return r >= 0xa1 && r <= 0xbf || r >= 0xd0 && r <= 0xd8 }) {
		return linef(s.main.line, "the header is not understood, and may be in another encoding (%s); "+
			"name it as in --encoding gbk, save the file as UTF-8, or give the price's number with --price-column", quoted(strings.Join(s.main.cells, ",")))
	}
	return linef(s.main.line, "the header is not understood, so %v, or name the columns that are assets with --asset", s.whichPrice(columns))
}
