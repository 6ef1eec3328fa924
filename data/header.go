package data

import (
	"slices"
	"strings"
)

// readHeader names the columns from the rows above the data.
func (s *sheet) readHeader(above []record) {
	width := block{rows: s.sample}.width()
	s.labels = make([]label, width)
	filled := s.columnsWhere(func(c int) bool { numbers, _ := s.content(c); return numbers > 0 })

	var rows []record // nearest first
	for _, row := range slices.Backward(above[max(0, len(above)-headerRows):]) {
		lead := s.leadRole(row)
		if lead == roleUnknown && len(rows) > 0 && slices.ContainsFunc(row.cells, isNumber) && slices.ContainsFunc(rows, isHeaderRow) {
			break // the end of another table
		}
		if row.width() > 1 && !isColumnNumbers(row) || lead == roleTime {
			rows = append(rows, s.lineUp(row, s.usual.width()))
		}
	}
	s.main = s.mainRow(rows, filled)
	if s.main.line == 0 {
		s.title = above
		return
	}
	s.labels = make([]label, max(width, s.main.width()))
	for column := range s.labels {
		s.labels[column] = parseLabel(s.main.cell(column))
	}
	owners := s.readOwners(rows, filled)
	start := slices.IndexFunc(above, func(row record) bool { return row.line == min(s.main.line, owners) })
	s.title, s.header = above[:start], above[start:]
	for _, row := range s.header {
		switch l := parseLabel(row.cell(s.times.parts[0])); {
		case row.line == s.main.line:
		case l.role == roleTime:
			s.labels[s.times.parts[0]] = l
		case row.line != owners:
			s.within = append(s.within, row)
		}
	}
}

// leadRole is what a row's cell over the times names.
func (s *sheet) leadRole(row record) role { return parseLabel(row.cell(s.times.parts[0])).role }

// lineUp mends a header that does not stand over its columns: one split on
// spaces, or one without a cell over R's row names.
func (s *sheet) lineUp(row record, width int) record {
	cells := slices.Clone(row.cells)
	cells[0] = strings.TrimLeft(cells[0], "# ")
	if cells[0] == "" && s.separator == ' ' {
		cells = cells[1:]
	}
	for i := 1; i < len(cells); i++ {
		if sameName(cells[i-1], "adj") && parseLabel(cells[i]).role == roleClose {
			cells = slices.Replace(cells, i-1, i+1, cells[i-1]+" "+cells[i])
		}
	}
	row.cells = cells
	times, first := s.times.columns(), parseLabel(row.cell(0))
	switch at := times[0]; {
	case len(times) > 1 && row.width() == width-len(times)+1 && times[len(times)-1] == at+len(times)-1 && row.width() > at+1 &&
		parseLabel(row.cell(at+1)).role != roleTime:
		row.cells = slices.Insert(cells, at+1, make([]string, len(times)-1)...)
	case len(cells) == width-1 && at == 1 && first.role == roleTime && s.countsRows(0),
		len(cells) == width-1 && at == 0 && (first.role.isField() || first.role == roleUnknown && looksLikeTicker(strings.Join(cells, ""))):
		row.cells = slices.Insert(cells, 0, "")
	}
	return row
}

// mainRow picks the row that names most fields of a bar, with a price among
// them; else one that is marked as names; else the nearest full one. A row
// of dates, such as that of the last update, comes last.
func (s *sheet) mainRow(rows []record, filled []int) record {
	var best record
	bestRank := []int{0}
	for _, row := range rows {
		named, fields, prices, dates := 0, 0, 0, 0
		for _, column := range filled {
			l := parseLabel(row.cell(column))
			named += min(1, len(l.text))
			fields += oneIf(l.role.isField())
			prices += oneIf(l.role.isPrice())
			dates += oneIf(isDate(l.text))
		}
		lead := s.leadRole(row)
		full := 2*named > len(filled) || fields > 1 || lead == roleTime && named > 0
		if !full {
			continue
		}
		rank := []int{1, min(prices, 1) * fields, oneIf(dates == 0), oneIf(lead == roleAsset), oneIf(lead == roleTime),
			oneIf(distinct(row, filled)), oneIf(row.cell(s.times.parts[0]) == "")}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = row, rank
		}
	}
	return best
}

func distinct(row record, columns []int) bool {
	seen := map[string]bool{"": true}
	for _, column := range columns {
		if seen[row.cell(column)] {
			return false
		}
		seen[row.cell(column)] = true
	}
	return true
}

// readOwners takes the assets' names from a second header row, if there is one.
// It returns that row's line, or else the main row's.
func (s *sheet) readOwners(rows []record, filled []int) int {
	marked := func(row record) int { return oneIf(s.leadRole(row) == roleAsset) }
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b record) int { return marked(b) - marked(a) })
	for _, row := range rows {
		if row.line == s.main.line {
			continue
		}
		fields, owners := s.main, s.spread(row)
		if !slices.ContainsFunc(filled, func(c int) bool { return row.cell(c) == "" }) {
			fields = s.spread(s.main)
		}
		byRole := map[role][]int{}
		for _, column := range s.valueColumns() {
			if r := parseLabel(fields.cell(column)).role; r.isPrice() {
				byRole[r] = append(byRole[r], column)
			}
		}
		repeats, apart := false, len(byRole) > 0
		for _, columns := range byRole {
			repeats, apart = repeats || len(columns) > 1, apart && distinct(owners, columns)
		}
		if !apart || !repeats && marked(row) == 0 && !namesOneAsset(row, filled) {
			continue
		}
		for _, column := range s.valueColumns() {
			s.labels[column] = parseLabel(fields.cell(column))
			s.labels[column].owner = printable(owners.cell(column))
		}
		return row.line
	}
	return s.main.line
}

// namesOneAsset reports whether a row repeats one ticker over all the columns.
func namesOneAsset(row record, columns []int) bool {
	if len(columns) == 0 {
		return false
	}
	name := row.cell(columns[0])
	return looksLikeTicker(name) && !isCurrency(name) && !isMissing(name) && !isDate(name) && !isNumber(name) &&
		!slices.ContainsFunc(columns, func(c int) bool { return row.cell(c) != name })
}

// spread repeats each name over the empty cells to its right, as merged cells mean it.
func (s *sheet) spread(row record) record {
	cells := make([]string, len(s.labels))
	last := ""
	for column := range cells {
		if cell := row.cell(column); cell != "" {
			last = cell
		}
		cells[column] = last
	}
	return record{cells, row.line}
}
