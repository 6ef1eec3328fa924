package data

import (
	"cmp"
	"slices"
	"strings"
)

// The layout is worked out from the start of a file; the rest is only scanned.
const (
	headBytes   = 4 * MaxLineBytes
	headRecords = 1000
	sampleRows  = 200
	headerRows  = 12
)

// block is a run of rows with dates and numbers, and the rows that lead up to it.
type block struct {
	above, rows []record
}

// locate finds the dialect and the table that make most sense of a file's start.
func locate(head string) (*sheet, error) {
	var best *sheet
	var fault error
	for _, d := range dialects {
		lastResort := d.separator == ' ' || d.wrapped
		if lastResort && best != nil && len(best.sample) > 1 || !strings.ContainsRune(head, d.separator) {
			continue
		}
		rows, err := d.firstRecords(head, headRecords)
		s := findSheet(rows, d)
		if s != nil && (best == nil || len(s.sample) > len(best.sample)) {
			best = s
		}
		if fault == nil && !lastResort {
			fault = cmp.Or(err, nearMiss(rows))
		}
	}
	if best == nil {
		return nil, cmp.Or(fault, notATable(head))
	}
	return best, nil
}

// findSheet picks the first table of prices or else the longest, and
// finds its times.
func findSheet(rows []record, d dialect) *sheet {
	blocks := splitBlocks(rows)
	if len(blocks) == 0 {
		return nil
	}
	const leastHistory = 5 // a shorter table is a summary
	chosen := slices.IndexFunc(blocks, func(b block) bool {
		wide := namesTime(b.header()) && !b.headed(role.isField)
		return len(b.rows) >= leastHistory && (wide || b.headed(role.isPrice))
	})
	if chosen < 0 {
		longest := slices.MaxFunc(blocks, func(a, b block) int { return len(a.rows) - len(b.rows) })
		chosen = slices.IndexFunc(blocks, func(b block) bool { return b.rows[0].line == longest.rows[0].line })
	}
	// Files joined end to end repeat their header.
	header := blocks[chosen].header().cells
	blocks = slices.DeleteFunc(blocks, func(b block) bool { return !slices.Equal(b.header().cells, header) })
	b := blocks[0]
	for _, more := range blocks[1:] {
		b.rows = append(b.rows, more.rows...)
	}
	b.rows = b.rows[:min(len(b.rows), sampleRows)]
	times, ok := findTimes(b)
	if !ok {
		return nil
	}
	return newSheet(rows, b, d, times)
}

func splitBlocks(rows []record) []block {
	var blocks []block
	inBlock, end := false, 0
	for i, row := range rows {
		switch {
		case isHeaderRow(row):
			inBlock = inBlock && !namesTime(row) && namesTime(blocks[len(blocks)-1].header())
		case !isDataRow(row):
		case inBlock:
			last := &blocks[len(blocks)-1]
			last.rows, end = append(last.rows, row), i+1
		default:
			blocks = append(blocks, block{above: rows[max(end, i-headerRows):i], rows: []record{row}})
			inBlock, end = true, i+1
		}
	}
	return blocks
}

// isHeaderRow reports whether a row names columns, and so starts a table.
func isHeaderRow(row record) bool {
	if slices.ContainsFunc(row.cells, isDate) {
		return false
	}
	return row.width() > 1 && !isComment(row) && (row.column(roleTime) >= 0 || row.names(role.isPrice) && !slices.ContainsFunc(row.cells, isNumber))
}

func namesTime(row record) bool {
	return slices.ContainsFunc(row.cells, func(cell string) bool { return parseLabel(cell).role == roleTime || hasWord(cell, timeWords) })
}

// isDataRow reports whether a row has a number, and what could be a time.
func isDataRow(row record) bool {
	dated, counts, numbers := false, 0, 0
	for _, cell := range row.cells {
		switch {
		case isDate(cell):
			counts, dated = counts+oneIf(allDigits(cell)), dated || !allDigits(cell)
		case isCount(cell):
			counts++
		case isNumber(cell):
			numbers++
		}
		if values := counts + numbers; dated && values > 0 || counts > 0 && values > 1 {
			return true
		}
	}
	return false
}

func isDate(cell string) bool {
	_, ok := parseStamp(cell)
	return ok
}

func isCount(cell string) bool {
	whole, _, ok := parseCount(cell)
	return ok && (whole >= firstYear || whole <= -firstYear)
}

func isComment(row record) bool {
	first := row.cell(0)
	return strings.HasPrefix(first, "//") || strings.HasPrefix(first, "#") && !isMissing(first) && !strings.HasPrefix(first, "####")
}

// header returns the last row above the block that names columns, if there is one.
func (b block) header() record {
	for _, row := range slices.Backward(b.above) {
		if isHeaderRow(row) {
			return row
		}
	}
	return record{}
}

// headed reports whether a row above the block names a column of such a role.
func (b block) headed(is func(role) bool) bool {
	return slices.ContainsFunc(b.above, func(row record) bool { return isHeaderRow(row) && row.names(is) })
}
