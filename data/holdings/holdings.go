// Package holdings reads what an account holds, from a plain list or a broker's export,
// and matches it to prices. It goes by what columns and rows mean, and knows no broker.
//
// Account numbers stand in titles, in columns and in file names, so no message
// names the file or quotes more than a holding's name and figures.
//
// Of the rest of this module it imports data and internal/show.
package holdings

import (
	"cmp"
	"errors"
	"io"
	"math"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/data/internal/formats"
	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/numbers"
)

// maxEntries leaves room for lots, and for an asset held in several accounts.
const maxEntries = 4 * data.MaxAssets

// Statement is a file of holdings that adds up to its own totals.
type Statement struct {
	entries []entry
	// base is the currency in which the file sums the account, if it says.
	base string
	// rates give the worth in base of one unit of other currencies, as the file implies them.
	rates map[string]float64
	notes []string
}

type kind uint8

const (
	security kind = iota
	cash
	total      // of the rows next to it
	grandTotal // of an account, in the base currency
)

// entry is a row of a statement. A figure that it lacks is NaN.
type entry struct {
	kind kind
	line int
	// names are what a user may call it. Messages use the first.
	names    []string
	currency string
	// value is in currency, and baseValue in the statement's base.
	units, price, value, baseValue float64
	short                          bool // though its figures may be positive
	notional                       bool // its value is no part of the account's, as a future's is not
	opensTable                     bool
}

// Load reads a file of holdings. Of the options it follows those on how a file is written.
func Load(path string, options data.Options) (*Statement, error) {
	decimal, err := numbers.ParseMark(options.Decimal)
	if err != nil {
		return nil, err
	}
	statement, err := formats.ReadPath(path, options.Stdin, func(_ string, r io.Reader) (*Statement, error) {
		text, err := formats.Open(r, formats.Options{Encoding: options.Encoding, Decimal: decimal, Sheet: options.Sheet, Secondary: true, Undated: true})
		if err != nil {
			return nil, err
		}
		head, whole, err := formats.ReadHead(text)
		if err != nil || !whole {
			return nil, cmp.Or(err, errors.New("it is too large to be a list of holdings"))
		}
		blocks, separator, err := findBlocks(head)
		if err != nil {
			return nil, err
		}
		return read(blocks, separator, decimal)
	})
	return statement, inFile(errors.Unwrap(err))
}

func inFile(err error) error {
	if err == nil {
		return nil
	}
	return message.InFile("the holdings file", err)
}

// convert gives an entry's value in a currency, or NaN if the file has no rate for that.
func (s *Statement) convert(e entry, currency string) float64 {
	if numbers.MayBeOneCurrency(e.currency, currency) {
		return e.value
	}
	return or(e.baseValue, e.value*s.rate(e.currency)) / s.rate(currency)
}

func (s *Statement) rate(currency string) float64 {
	if s.base != "" && numbers.MayBeOneCurrency(currency, s.base) {
		return 1
	}
	return cmp.Or(s.rates[currency], math.NaN())
}

func known(x float64) bool { return !math.IsNaN(x) }

// or returns x if it is known.
func or(x, fallback float64) float64 {
	if known(x) {
		return x
	}
	return fallback
}
