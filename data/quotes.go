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
	track                   *currencyTrack
}

func priceOnly(name string, column int) quote {
	return quote{name: name, price: column, raw: -1, open: -1, high: -1, low: -1, volume: -1}
}

var errReturns = errors.New("holds returns, not prices; compound them into an index, or give the prices they came from")

// quotes finds the columns of prices, leaving out those that are features.
func (s *sheet) quotes(o Options, features []int) ([]quote, error) {
	numeric := slices.DeleteFunc(s.numericColumns(), func(c int) bool { return slices.Contains(features, c) })
	s.readLetters(numeric)
	s.readTotalReturns(numeric)
	switch {
	case o.PriceColumn != "":
		return s.chosenQuotes(o.PriceColumn)
	case s.main.line == 0:
		return s.headlessQuotes(numeric)
	case s.mayBeLowerCaseTickers(numeric):
		return s.quotesInDoubt(numeric, o.Assets)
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

// readTotalReturns takes a total return for the adjusted close where it moves with
// the close as an index does. The same name may head a return of one bar, or a running one.
func (s *sheet) readTotalReturns(numeric []int) {
	prices := s.columnsWhere(func(c int) bool { return s.labels[c].role.isPrice() && s.labels[c].owner == "" })
	if len(prices) == 0 || s.column(roleAdjusted) >= 0 {
		return
	}
	for _, c := range numeric {
		if l := &s.labels[c]; totalReturnNames[joined(withoutNoise(words(l.text)))] && s.shadows(c, prices[0]) {
			l.role, l.owner = roleAdjusted, ""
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
			ticker := mayBeTicker(l.text) || l.role > roleClose && looksLikeTicker(l.text) && !strings.Contains(l.text, "_")
			return ticker && tickers >= fields || vagueNames[fold(l.text)] && unknown > 0 && fields == len(plain)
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
		if q.raw = find(roleClose, roleSettlement, roleLast, rolePrice); q.raw < 0 && find(roleAdjustedOpen) >= 0 {
			q.open, q.high, q.low = find(roleAdjustedOpen), find(roleAdjustedHigh), find(roleAdjustedLow)
		}
	}
	return q
}

// chosenQuotes follows --price-column.
func (s *sheet) chosenQuotes(name string) ([]quote, error) {
	columns := s.fieldsNamed(name)
	if len(columns) == 0 {
		return nil, Usagef("--price-column %s is none of the columns: %s", quoted(name), listed(s.names(s.valueColumns()), 12))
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
