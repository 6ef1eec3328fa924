package holdings

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/drl-trade/drl-trade/data/internal/formats"
	"github.com/drl-trade/drl-trade/data/internal/numbers"
	"github.com/drl-trade/drl-trade/data/internal/table"
)

// block is one of a file's tables.
type block struct {
	columns
	width int
	rows  []formats.Record
	// section is the table's name, in a statement that starts each row with that and with Header, Data or Total.
	section string
	// positions is true if it lists what is held.
	positions bool
}

var errNoCash = errors.New(`there is no row for cash; write a line an asset, such as "SPY,120", and one such as "cash,2500" or "cash,0"`)

// findBlocks splits a text by the first separator that shows a table of positions, or else a list without a header.
func findBlocks(text string) (_ []block, separator rune, _ error) {
	if strings.TrimSpace(text) == "" {
		return nil, 0, formats.ErrEmpty
	}
	var list []block
	var unreadable, transactions error
	for _, d := range formats.Dialects {
		rows, err := d.FirstRecords(text, math.MaxInt)
		if err != nil {
			unreadable = err
			continue
		}
		rows = slices.DeleteFunc(rows, table.IsComment)
		blocks := splitBlocks(rows)
		if slices.ContainsFunc(blocks, func(b block) bool { return b.positions }) {
			return blocks, d.Separator, nil
		}
		if slices.ContainsFunc(blocks, block.listsUnits) {
			transactions = errors.New("it lists transactions, and no positions; export the positions")
		}
		if list == nil && slices.ContainsFunc(rows, isPlainCashRow) {
			list, separator = []block{{columns: columns{at: map[role]int{symbol: 0, units: 1}}, width: 2, rows: rows, positions: true}}, d.Separator
		}
	}
	if list == nil || transactions != nil {
		return nil, 0, cmp.Or(transactions, unreadable, errors.New(errNoCash.Error()+"; in a broker's export, head two columns symbol and quantity"))
	}
	return list, separator, nil
}

func isPlainCashRow(row formats.Record) bool {
	return row.Width() > 1 && strings.EqualFold(row.Cell(0), cashName)
}

// splitBlocks starts a block at each header, and drops what comes before the first.
func splitBlocks(rows []formats.Record) (blocks []block) {
	afterPositions := false
	for _, row := range rows {
		last := len(blocks) - 1
		inSections := last >= 0 && blocks[last].section != ""
		if row.Cell(1) == "Header" {
			c := readColumns(row)
			blocks = append(blocks, block{columns: c, width: row.Width(), section: row.Cell(0), positions: c.listsUnits() && openPositions(row.Cell(0))})
		} else if c, ok := asHeader(row); ok && !inSections {
			blocks = append(blocks, block{columns: c, width: row.Width(), positions: c.listsPositions(afterPositions)})
			afterPositions = afterPositions || blocks[last+1].positions
		} else if last >= 0 && (!inSections || row.Cell(0) == blocks[last].section) {
			blocks[last].rows = append(blocks[last].rows, row)
		}
	}
	return blocks
}

func asHeader(row formats.Record) (columns, bool) {
	if row.Width() < 2 || slices.ContainsFunc(row.Cells, numbers.IsNumber) {
		return columns{}, false
	}
	c := readColumns(row)
	return c, len(c.at) >= 2
}
