package data

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"
)

// currencySigns gives the codes that a sign may stand for.
var currencySigns = map[string]string{
	"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "zł": "PLN", "円": "JPY", "p": "GBX", "GBp": "GBX",
	"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD", "NT$": "TWD", "R$": "BRL",
	"$": "USD CAD AUD NZD HKD SGD TWD MXN ARS CLP COP", "¥": "JPY CNY", "kr": "SEK NOK DKK ISK",
	"GBX": "GBX", "ZAc": "ZAC", "ILA": "ILA", "RMB": "CNY", "USDT": "USD", "USDC": "USD",
}

// parseCurrency returns the code that text stands for, a sign that several share as it is, and else "".
func parseCurrency(text string) string {
	codes := cmp.Or(currencySigns[text], currencySigns[strings.ToUpper(text)])
	if strings.Contains(codes, " ") {
		return strings.ToLower(text)
	}
	if unit, err := currency.ParseISO(text); err == nil && codes == "" && unit != currency.XXX {
		return unit.String()
	}
	return codes
}

// mayBeOneCurrency is false only if both are known, and differ.
func mayBeOneCurrency(a, b string) bool {
	return a == b || a == "" || b == "" || strings.Contains(currencySigns[a], b) || strings.Contains(currencySigns[b], a)
}

// cellCurrency returns the currency written around a number.
func cellCurrency(cell string) string {
	if cell == "" || isDigit(cell[0]) && isDigit(cell[len(cell)-1]) || !isNumber(cell) {
		return ""
	}
	return parseCurrency(strings.Trim(cell, "0123456789.,'+-() \u00a0\u202f"))
}

var (
	currencyNames   = wordSet(`currency ccy curcd curcdd crncy currencycode währung devise divisa moneda moeda valuta waluta валюта 币种 通貨`)
	currencyInName  = regexp.MustCompile(`(?:[(\[]|\bin )([^()\[\] ]{1,4})[)\]]?$`)
	currencyInTitle = regexp.MustCompile(`(?i)\bcurrency(?: in)?\W+([a-z]{3})\b`)
)

// trackCurrencies has the scan note each quote's currency. A key column names assets, as in a table of exchange rates.
func (g *grid) trackCurrencies(s *sheet, quotes []quote, keys []int) {
	named := map[string]int{}
	for column, l := range s.labels {
		if currencyNames[joined(words(l.text))] && !slices.Contains(keys, column) {
			named[l.owner] = column
		}
	}
	for i, q := range quotes {
		column, ok := named[s.labels[q.price].owner]
		if !ok {
			column = -1
		}
		quotes[i].track = &currencyTrack{named: column, price: q.price}
		g.tracks = append(g.tracks, quotes[i].track)
	}
}

// headedCurrency returns the currency that a column's name, a row of units under it or the title shows.
func (s *sheet) headedCurrency(column int) string {
	l := s.labels[column]
	var shown []string
	if match := currencyInName.FindStringSubmatch(l.text); match != nil {
		shown = append(shown, match[1])
	}
	if list := words(l.text); l.role.isPrice() && l.owner == "" && len(list) > 1 {
		shown = append(shown, l.text[list[len(list)-1].start:list[len(list)-1].end])
	}
	for _, row := range s.within {
		shown = append(shown, row.cell(column))
	}
	for _, row := range s.title {
		if match := currencyInTitle.FindStringSubmatch(strings.Join(row.cells, " ")); match != nil {
			shown = append(shown, match[1])
		}
	}
	for _, text := range shown {
		// Rare codes are likelier to be tickers, as ALL and TOP are.
		if code := parseCurrency(text); code != "" && (isCurrency(text) || currencySigns[text] != "") {
			return code
		}
	}
	return ""
}

// currencyTrack follows the currency that the rows show for one quote.
type currencyTrack struct {
	named, price int // the columns that may show it
	changes      []currencyChange
}

// currencyChange says that rows show a currency from this one on, in the file's order.
type currencyChange struct {
	row  int32
	code string
}

func (t *currencyTrack) add(index int, row record) {
	code := cellCurrency(row.cell(t.price))
	if t.named >= 0 {
		code = cmp.Or(parseCurrency(row.cell(t.named)), code)
	}
	if n := len(t.changes); n == 0 && code != "" || n > 0 && t.changes[n-1].code != code {
		t.changes = append(t.changes, currencyChange{int32(index), code})
	}
}

func (t *currencyTrack) at(row int32) string {
	after, _ := slices.BinarySearchFunc(t.changes, row+1, func(c currencyChange, row int32) int { return int(c.row - row) })
	if after == 0 {
		return ""
	}
	return t.changes[after-1].code
}

// settleCurrency finds the currency of the series' bars. A change of it would pass for a return.
func (s *series) settleCurrency() error {
	f, first := s.file, int32(0)
	for i := 0; i < len(s.rows) && len(s.track.changes) > 0; i++ {
		row := s.rows[i]
		switch code := s.track.at(row); {
		case !mayBeOneCurrency(s.currency, code):
			return linef(f.lines[row], "%s is in %s here and in %s on line %d; convert its prices to one currency", s.name, code, s.currency, f.lines[first])
		case s.currency == "":
			s.currency, first = code, row
		}
	}
	s.currency = cmp.Or(s.currency, f.sheet.headedCurrency(s.price))
	return nil
}

// checkCurrencies refuses assets in different currencies, whose values cannot be added up.
func (p *Prices) checkCurrencies() error {
	var distinct []*Asset
	for i := range p.Assets {
		a := &p.Assets[i]
		for _, b := range distinct {
			if !mayBeOneCurrency(a.Currency, b.Currency) {
				return fmt.Errorf("%s is in %s and %s is in %s, so their values cannot be added up; convert the prices to one currency, or choose assets of one with --asset",
					b.Name, b.Currency, a.Name, a.Currency)
			}
		}
		if !slices.ContainsFunc(distinct, func(b *Asset) bool { return b.Currency == a.Currency }) {
			distinct = append(distinct, a)
		}
	}
	return nil
}
