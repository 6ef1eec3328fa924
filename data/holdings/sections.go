package holdings

import (
	"slices"

	"github.com/drl-trade/drl-trade/data/internal/formats"
	"github.com/drl-trade/drl-trade/data/internal/numbers"
)

var (
	saysBaseCurrency = says(`base currency|basiswährung`)
	isNetAssetValue  = says(`^(?:net asset value|nettovermögenswert)$`)
	isEndingCash     = says(`^(?:ending cash|endbarsaldo)$`)
	saysCollateral   = says(`collateral`) // which is owed back
)

// readSections reads the cash and the total of a statement that keeps them in tables of their own.
// After the section's name and its tag, a row there has a label, and then what it says of that.
func (r *reader) readSections(blocks []block) error {
	const label, content = 2, 3
	summarised := slices.ContainsFunc(blocks, func(b block) bool { return isNetAssetValue(b.section) && b.has(value) })
	var cashCurrencies []string
	for _, b := range blocks {
		if b.section == "" || b.positions {
			continue
		}
		for _, row := range b.rows {
			var err error
			switch name, code := row.Cell(label), numbers.ParseCurrency(row.Cell(content)); {
			case saysBaseCurrency(name) && code != "":
				r.base = code
			case isNetAssetValue(b.section) && b.has(value):
				err = r.addBalance(name, row, b.at[value])
			case isEndingCash(name) && code != "":
				cashCurrencies = append(cashCurrencies, code)
			case isEndingCash(name) && !summarised:
				err = r.addBalance(cashName, row, content+1)
			}
			if err != nil {
				return err
			}
		}
	}
	foreign := slices.DeleteFunc(cashCurrencies, func(code string) bool { return code == r.base })
	r.notes = append(r.notes, convertedNote(foreign, r.base)...)
	return nil
}

// addBalance takes cash and totals. The other balances sum positions, which have rows of their own.
func (r *reader) addBalance(name string, row formats.Record, column int) error {
	e := entry{kind: cash, line: row.Line, names: []string{cashName}, opensTable: true}
	if isOnlyTotal(name) || name == "Gesamt" {
		e.kind = grandTotal
	} else if !saysCash(name) || saysCollateral(name) {
		return nil
	}
	return r.add(e, columns{at: map[role]int{value: column}}, row)
}
