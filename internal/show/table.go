package show

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Table holds worded cells. Its first column names the rows.
type Table struct {
	Columns []Column
	Rows    []Row
}

// Column is a heading and what it means.
type Column struct {
	Name, Help string
	// Spare columns are left out of a terminal that lacks the room, the highest first.
	Spare int
}

// Row has a cell for each column. A Strong row is the one that the reader came for.
type Row struct {
	Cells  []string
	Strong bool
}

const gap = 2

// Text lays the table out for a terminal, names to the left and figures to the right.
func (t Table) Text() string {
	header := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		header[i] = column.Name
	}
	rows := slices.Concat([]Row{{Cells: header}}, t.Rows)
	widths := make([]int, len(header))
	for _, row := range rows {
		for i, cell := range row.Cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	shown := t.fitting(widths)
	var text strings.Builder
	for _, row := range rows {
		for _, i := range shown {
			cell := Printable(row.Cells[i])
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if i == 0 {
				text.WriteString(cell + padding)
			} else {
				text.WriteString(strings.Repeat(" ", gap) + padding + cell)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// fitting gives the indices of the columns for which there is room.
func (t Table) fitting(widths []int) []int {
	shown, total := make([]int, len(widths)), -gap
	for i, width := range widths {
		shown[i], total = i, total+gap+width
	}
	for total > Width {
		sparest := slices.MaxFunc(shown, func(a, b int) int { return t.Columns[a].Spare - t.Columns[b].Spare })
		if t.Columns[sparest].Spare == 0 {
			break
		}
		shown, total = slices.DeleteFunc(shown, func(i int) bool { return i == sparest }), total-gap-widths[sparest]
	}
	return shown
}
