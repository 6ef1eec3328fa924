package data

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
	"github.com/drl-trade/drl-trade/data/internal/formats"
	"github.com/drl-trade/drl-trade/data/internal/heading"
	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/numbers"
	"github.com/drl-trade/drl-trade/data/internal/table"
)

// Holdings are the cash and the units of each asset in an account.
type Holdings struct {
	Cash  float64
	Units map[string]float64 // negative when short
}

const cashName = "cash"

var unitNames = celltext.WordSet(`units quantity qty shares sharesheld holding holdings stück anzahl cantidad quantité quantità`)

// LoadHoldings reads a table of assets and their units, with or without a
// header. One row must be named cash. Of the Options it follows Decimal,
// Encoding and Stdin.
func LoadHoldings(path string, options Options) (Holdings, error) {
	o, err := options.check()
	if err != nil {
		return Holdings{}, err
	}
	return formats.ReadPath(path, o.Stdin, func(_ string, r io.Reader) (Holdings, error) {
		text, err := formats.Decode(r, o.Encoding)
		if err != nil {
			return Holdings{}, err
		}
		head, whole, err := formats.ReadHead(text)
		if err != nil {
			return Holdings{}, err
		}
		if !whole {
			return Holdings{}, errors.New("the file is too large to be a list of holdings")
		}
		for _, d := range formats.Dialects {
			rows, err := d.FirstRecords(head, MaxAssets+formats.HeadRecords)
			if err == nil && len(rows) == MaxAssets+formats.HeadRecords {
				return Holdings{}, formats.ErrTooManyAssets
			}
			if err == nil && slices.ContainsFunc(rows, isCashRow) {
				return readHoldings(rows, d, o.file.Decimal)
			}
		}
		return Holdings{}, errors.New(`there is no row for cash; write a line an asset, such as "SPY,120", and one such as "cash,2500" or "cash,0"`)
	})
}

func isCashRow(row formats.Record) bool {
	return row.Width() > 1 && slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.EqualFold(cell, cashName) })
}

func isShortWord(cell string) bool {
	return strings.EqualFold(cell, "short") || strings.EqualFold(cell, "sell")
}

// holdingColumns finds the header, if there is one, and returns the rows after it.
func holdingColumns(rows []formats.Record) (name, units, width int, body []formats.Record) {
	for i, row := range rows {
		if name = row.Column(heading.Asset); name < 0 {
			name = row.Column(heading.Name)
		}
		units = slices.IndexFunc(row.Cells, func(cell string) bool { return unitNames[heading.NameKey(cell)] })
		if name >= 0 && units >= 0 {
			return name, units, row.Width(), rows[i+1:]
		}
	}
	return 0, 1, 2, rows
}

func readHoldings(rows []formats.Record, d formats.Dialect, decimal numbers.Mark) (Holdings, error) {
	nameColumn, unitsColumn, width, rows := holdingColumns(rows)
	amounts := &table.NumberColumn{Index: unitsColumn, Name: "units", Mark: decimal}
	var names []string
	lines := map[string]int{}
	for _, row := range rows {
		if table.IsComment(row) || len(names) == 0 && row.Width() == 1 && !heading.LooksLikeTicker(row.Cell(0)) {
			continue // a title
		}
		name := celltext.Printable(row.Cell(nameColumn))
		n, ok := numbers.Parse(row.Cell(unitsColumn))
		switch first := lines[strings.ToLower(name)]; {
		case row.Width() > width:
			return Holdings{}, message.Linef(row.Line, "the row has %d cells where %d are expected; write an asset and its units, or head the columns asset and units", row.Width(), width)
		case name == "" || !ok || n.Percent:
			return Holdings{}, message.Linef(row.Line, "%s and %s are not an asset and its number of units", message.Quoted(name), message.Quoted(row.Cell(unitsColumn)))
		case !strings.EqualFold(name, cashName) && strings.ContainsFunc(row.Cell(unitsColumn), numbers.IsCurrencySign):
			return Holdings{}, message.Linef(row.Line, "%s is money; give the number of units of %s", message.Quoted(row.Cell(unitsColumn)), name)
		case n.Value > 0 && !isShortWord(name) && slices.ContainsFunc(row.Cells, isShortWord):
			return Holdings{}, message.Linef(row.Line, "%s is marked as short; write its units as a negative number", name)
		case first > 0:
			return Holdings{}, message.Linef(row.Line, "%s is also on line %d; give it one row", name, first)
		}
		if err := amounts.Add(n, row); err != nil {
			return Holdings{}, err
		}
		names, lines[strings.ToLower(name)] = append(names, name), row.Line
	}
	if _, err := table.SettleMarks([]*table.NumberColumn{amounts}, table.MarkEvidence{Separator: d.Separator}); err != nil || lines[cashName] == 0 {
		return Holdings{}, cmp.Or(err, errors.New("no row has cash as its asset"))
	}
	h := Holdings{Units: map[string]float64{}}
	for i, name := range names {
		if strings.EqualFold(name, cashName) {
			h.Cash = amounts.Values[i]
		} else {
			h.Units[name] = amounts.Values[i]
		}
	}
	return h, nil
}
