package data

import "math"

// numberColumn gathers a column's values, and reads them all with one decimal mark.
type numberColumn struct {
	index   int
	name    string
	lenient bool // a cell that is no number counts as missing
	values  []float64

	mark     mark // decimalPoint or decimalComma, once it is known
	markLine int  // where it became known; 0 if it was given
	doubts   []doubt
	doubted  record // the first cell in doubt
}

// doubt is a value such as 1.234, read before its column's mark was known.
type doubt struct {
	row  int32
	mark mark
}

func (c *numberColumn) add(n number, row record) error {
	switch {
	case n.mark == noMark || n.mark == c.mark:
	case n.mark >= unsurePoint && c.mark != noMark:
		n.value = resolve(n.value, n.mark, c.mark)
	case n.mark >= unsurePoint:
		if c.doubts == nil {
			c.doubted = record{[]string{row.cell(c.index)}, row.line}
		}
		c.doubts = append(c.doubts, doubt{int32(len(c.values)), n.mark})
	case c.mark == noMark:
		c.settle(n.mark)
		c.markLine = row.line
	case c.lenient:
	case c.markLine == 0:
		return linef(row.line, "%s in column %s does not go with --decimal %s", quoted(row.cell(c.index)), c.name, c.mark)
	default:
		return linef(row.line, "%s in column %s has a decimal %s, but line %d has a decimal %s; write them alike",
			quoted(row.cell(c.index)), c.name, n.mark, c.markLine, c.mark)
	}
	c.values = push(c.values, n.value)
	return nil
}

func (c *numberColumn) settle(decimal mark) {
	for _, d := range c.doubts {
		c.values[d.row] = resolve(c.values[d.row], d.mark, decimal)
	}
	c.mark, c.doubts = decimal, nil
}

func resolve(value float64, unsure, decimal mark) float64 {
	if (unsure == unsurePoint) == (decimal == decimalPoint) {
		return value
	}
	return math.Round(value * 1000)
}

func (m mark) String() string {
	if m == decimalComma {
		return "comma"
	}
	return "point"
}

// settleMarks decides the columns whose own cells could be read both ways, by
// the rest of the file, and returns the file's decimal mark.
func settleMarks(columns []*numberColumn, e markEvidence) (mark, error) {
	for _, c := range columns {
		e.seen[c.mark] = true
	}
	for _, c := range columns {
		if len(c.doubts) == 0 {
			continue
		}
		if decimal := e.decimal(c.doubts[0].mark); decimal != noMark {
			c.settle(decimal)
		} else if !c.lenient {
			small := c.values[c.doubts[0].row]
			return noMark, linef(c.doubted.line, "%s in column %s could be %v or %.0f; choose with --decimal point or --decimal comma",
				quoted(c.doubted.cell(0)), c.name, small, small*1000)
		}
	}
	for _, c := range columns {
		if c.mark != noMark && !c.lenient {
			return c.mark, nil
		}
	}
	return decimalPoint, nil
}

// markEvidence is what a file as a whole shows of its decimal mark.
type markEvidence struct {
	separator rune
	seen      [unsureComma + 1]bool
	ungrouped bool // volumes are written without thousands marks
}

// decimal returns the decimal mark of a column with unsure values, or noMark.
func (e markEvidence) decimal(unsure mark) mark {
	switch {
	case e.seen[decimalPoint] && !e.seen[decimalComma]:
		return decimalPoint
	case e.seen[decimalComma] && !e.seen[decimalPoint]:
		return decimalComma
	case unsure == unsurePoint && (e.separator == ',' || e.separator == ' ' || e.ungrouped):
		return decimalPoint
	case unsure == unsureComma && e.separator == ';' && e.ungrouped:
		return decimalComma
	}
	return noMark
}

// sampleMarks gathers the evidence of the first rows, in all columns.
func (s *sheet) sampleMarks() markEvidence {
	e := markEvidence{separator: s.separator}
	for _, column := range s.valueColumns() {
		for _, row := range s.sample {
			cell := row.cell(column)
			if n, ok := parseNumber(cell); ok {
				e.seen[n.mark] = true
				e.ungrouped = e.ungrouped || s.labels[column].role == roleVolume && len(cell) > 3 && allDigits(cell)
			}
		}
	}
	return e
}
