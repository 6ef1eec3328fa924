package table

import (
	"fmt"
	"slices"
)

// Source records how one file was read. A column without a name goes by its number from 1.
type Source struct {
	Name       string    `json:"name"`   // the path as given, "standard input" or SampleName
	SHA256     string    `json:"sha256"` // of the file's bytes, in hexadecimal
	Format     string    `json:"format"` // "text", "workbook" or "parquet"
	Sheet      string    `json:"sheet,omitempty"`
	Separator  string    `json:"separator"`   // of a text
	Decimal    string    `json:"decimal"`     // "point" or "comma"
	HeaderLine int       `json:"header_line"` // 0 without a header
	TimeColumn string    `json:"time_column"`
	TimeFormat string    `json:"time_format"`
	KeyColumns []string  `json:"key_columns,omitempty"` // those that tell apart rows of one time
	Unused     []string  `json:"unused_columns,omitempty"`
	Rows       int       `json:"rows"` // with a time
	Dropped    []Dropped `json:"dropped,omitempty"`
}

// Dropped counts the rows that were left out for one reason.
type Dropped struct {
	Reason    string `json:"reason"`
	Rows      int    `json:"rows"`
	FirstLine int    `json:"first_line"`
}

func (d Dropped) String() string {
	if d.Rows == 1 {
		return fmt.Sprintf("dropped line %d: %s", d.FirstLine, d.Reason)
	}
	return fmt.Sprintf("dropped %d rows, the first on line %d: %s", d.Rows, d.FirstLine, d.Reason)
}

// Drop records that rows were left out, from a line on.
func (g *Grid) Drop(reason string, line, rows int) {
	if rows == 0 {
		return
	}
	s := &g.Source
	i := slices.IndexFunc(s.Dropped, func(d Dropped) bool { return d.Reason == reason })
	if i < 0 {
		s.Dropped = append(s.Dropped, Dropped{reason, rows, line})
		return
	}
	s.Dropped[i].Rows += rows
	s.Dropped[i].FirstLine = min(s.Dropped[i].FirstLine, line)
}

// Why rows are dropped.
const (
	dropTitle   = "above the table"
	dropFooter  = "below the table"
	dropText    = "text or a comment"
	dropHeader  = "a repeat of the header"
	dropEmpty   = "empty"
	DropLive    = "a live quote, not a bar"
	dropEvent   = "a dividend or split notice"
	DropCut     = "cut short at the end of the file"
	DropNoPrice = "no price"
	DropZero    = "a price of 0 on a day without trading"
	DropRepeat  = "an exact duplicate"
	DropRounded = "a duplicate but for rounding"
	DropLength  = "a bar of another length"
)
