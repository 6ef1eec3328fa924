package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This file says what is wrong with a text in which no table was found.

// notATable says what a text without a table of dates seems to be instead.
func notATable(head string) error {
	head = strings.TrimFunc(head, isInvisible)
	start := strings.ToLower(head[:min(len(head), 1024)])
	first, _, _ := strings.Cut(head, "\n")
	switch {
	case head == "":
		return errEmpty
	case strings.Contains(start, "\x00"):
		return errors.New("this is not a text file, or its encoding needs naming, as in --encoding utf-16le")
	case strings.Contains(start, "<html") || strings.HasPrefix(start, "<!doctype") || strings.HasPrefix(start, "<?xml"):
		return errors.New("this is a web page or XML, not a table; the download may have failed, so fetch it again as CSV")
	case start[0] == '{' || start[0] == '[':
		return fmt.Errorf("this is JSON, not a table; fetch it again as CSV (it starts %s)", quoted(strings.Join(strings.Fields(head), " ")))
	case first == head:
		return fmt.Errorf("no rows with a date and a number: the only line is %s", quoted(first))
	}
	return fmt.Errorf("no column of dates with numbers beside it; each row needs a date such as 2020-03-16 (the file starts %s)", quoted(strings.TrimSpace(first)))
}

// nearMiss says what is wrong with rows that come close to a table.
func nearMiss(rows []record) error {
	if len(rows) > 1 && len(rows[0].cells) > 3 && all(rows[0].cells[1:4], isDate) {
		return errors.New("the dates run across the first row; transpose the table so that they run down a column")
	}
	if i := slices.IndexFunc(rows, isHeaderRow); i >= 0 && i+1 < len(rows) {
		c := rows[i].column(roleTime)
		if cell := rows[i+1].cell(c); cell != "" && !isDate(cell) && rows[i+1].width() > 1 {
			return linef(rows[i+1].line, "%s in column %s is not understood as a date; write the dates like 2020-03-16", quoted(cell), printable(rows[i].cell(c)))
		}
	}
	i := slices.IndexFunc(rows, func(row record) bool { return len(row.cells) > 1 && isDate(row.cells[0]) })
	if i < 0 || slices.ContainsFunc(rows, isDataRow) {
		return nil
	}
	return linef(rows[i].line, "no row has a number beside its date; this one has %s", quoted(rows[i].cell(1)))
}
