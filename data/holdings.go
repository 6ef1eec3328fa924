package data

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
)

// Holdings are the cash and the units of each asset in an account.
type Holdings struct {
	Cash  float64
	Units map[string]float64 // negative when short
}

const cashName = "cash"

var unitNames = wordSet(`units quantity qty shares sharesheld holding holdings stück anzahl cantidad quantité quantità`)

// LoadHoldings reads a table of assets and their units, with or without a
// header. One row must be named cash. Of the Options it follows Decimal,
// Encoding and Stdin.
func LoadHoldings(path string, options Options) (Holdings, error) {
	o, err := options.check()
	if err != nil {
		return Holdings{}, err
	}
	return readPath(path, o.Stdin, func(_ string, r io.Reader) (Holdings, error) {
		text, err := decode(r, o.Encoding)
		if err != nil {
			return Holdings{}, err
		}
		head, whole, err := readHead(text)
		if err != nil {
			return Holdings{}, err
		}
		if !whole {
			return Holdings{}, errors.New("the file is too large to be a list of holdings")
		}
		for _, d := range dialects {
			rows, err := d.firstRecords(head, MaxAssets+headRecords)
			if err == nil && len(rows) == MaxAssets+headRecords {
				return Holdings{}, errTooManyAssets
			}
			if err == nil && slices.ContainsFunc(rows, isCashRow) {
				return readHoldings(rows, d, o.decimal)
			}
		}
		return Holdings{}, errors.New(`there is no row for cash; write a line an asset, such as "SPY,120", and one such as "cash,2500" or "cash,0"`)
	})
}

func isCashRow(row record) bool {
	return row.width() > 1 && slices.ContainsFunc(row.cells, func(cell string) bool { return strings.EqualFold(cell, cashName) })
}

func isShortWord(cell string) bool {
	return strings.EqualFold(cell, "short") || strings.EqualFold(cell, "sell")
}

// holdingColumns finds the header, if there is one, and returns the rows after it.
func holdingColumns(rows []record) (name, units, width int, body []record) {
	for i, row := range rows {
		if name = row.column(roleAsset); name < 0 {
			name = row.column(roleName)
		}
		units = slices.IndexFunc(row.cells, func(cell string) bool { return unitNames[joined(words(cell))] })
		if name >= 0 && units >= 0 {
			return name, units, row.width(), rows[i+1:]
		}
	}
	return 0, 1, 2, rows
}

func readHoldings(rows []record, d dialect, decimal mark) (Holdings, error) {
	nameColumn, unitsColumn, width, rows := holdingColumns(rows)
	amounts := &numberColumn{index: unitsColumn, name: "units", mark: decimal}
	var names []string
	lines := map[string]int{}
	for _, row := range rows {
		if isComment(row) || len(names) == 0 && row.width() == 1 && !looksLikeTicker(row.cell(0)) {
			continue // a title
		}
		name := printable(row.cell(nameColumn))
		n, ok := parseNumber(row.cell(unitsColumn))
		switch first := lines[strings.ToLower(name)]; {
		case row.width() > width:
			return Holdings{}, linef(row.line, "the row has %d cells where %d are expected; write an asset and its units, or head the columns asset and units", row.width(), width)
		case name == "" || !ok || n.percent:
			return Holdings{}, linef(row.line, "%s and %s are not an asset and its number of units", quoted(name), quoted(row.cell(unitsColumn)))
		case !strings.EqualFold(name, cashName) && strings.ContainsFunc(row.cell(unitsColumn), isCurrencySign):
			return Holdings{}, linef(row.line, "%s is money; give the number of units of %s", quoted(row.cell(unitsColumn)), name)
		case n.value > 0 && !isShortWord(name) && slices.ContainsFunc(row.cells, isShortWord):
			return Holdings{}, linef(row.line, "%s is marked as short; write its units as a negative number", name)
		case first > 0:
			return Holdings{}, linef(row.line, "%s is also on line %d; give it one row", name, first)
		}
		if err := amounts.add(n, row); err != nil {
			return Holdings{}, err
		}
		names, lines[strings.ToLower(name)] = append(names, name), row.line
	}
	if _, err := settleMarks([]*numberColumn{amounts}, markEvidence{separator: d.separator}); err != nil || lines[cashName] == 0 {
		return Holdings{}, cmp.Or(err, errors.New("no row has cash as its asset"))
	}
	h := Holdings{Units: map[string]float64{}}
	for i, name := range names {
		if strings.EqualFold(name, cashName) {
			h.Cash = amounts.values[i]
		} else {
			h.Units[name] = amounts.values[i]
		}
	}
	return h, nil
}
