package formats

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
	"github.com/drl-trade/drl-trade/data/internal/dates"
	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/seq"
	"github.com/drl-trade/drl-trade/internal/show"
)

// This file opens a workbook within the limits, and chooses its sheet.

type workbook struct {
	*excelize.File
	options  Options
	from1904 bool // its days count from 1904, as on old Macs
}

func openWorkbook(file []byte, o Options) (Text, error) {
	if err := checkArchive(file); err != nil {
		return Text{}, err
	}
	// With both limits alike the library leaves no temporary file, and needs no closing.
	f, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes})
	if err != nil {
		return Text{}, damaged(err)
	}
	properties, err := f.GetWorkbookProps()
	if err != nil {
		return Text{}, damaged(err)
	}
	w := &workbook{f, o, properties.Date1904 != nil && *properties.Date1904}
	if err := w.reduceFormats(); err != nil {
		return Text{}, damaged(err)
	}
	sheet, err := w.chooseSheet()
	if err != nil {
		return Text{}, err
	}
	text, err := w.text(sheet)
	return Text{text, "workbook", celltext.Printable(sheet)}, err
}

// checkArchive goes by the zip directory alone. No part can unzip past the size that is listed there.
func checkArchive(file []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return damaged(err)
	}
	has := func(ending string) bool {
		return slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, ending) })
	}
	switch {
	case has("content.xml") && has("mimetype"):
		return errors.New("this is an OpenDocument file (.ods); save it as .xlsx or CSV")
	case has("workbook.bin"):
		return errors.New("this is a binary Excel workbook (.xlsb); save it as .xlsx or CSV")
	case !has("workbook.xml"):
		return errors.New("this is a zip archive, not an Excel workbook; unpack it")
	}
	left := uint64(maxWorkbookBytes)
	for _, part := range archive.File {
		size := part.UncompressedSize64
		if size > left {
			return fmt.Errorf("the workbook unzips past the limit of %d MB; save the sheet as CSV", maxWorkbookBytes>>20)
		}
		if left -= size; size > maxPartBytes && !strings.Contains(part.Name, "worksheets/") {
			return fmt.Errorf("the workbook's texts or styles unzip past the limit of %d MB; save the sheet as CSV", maxPartBytes>>20)
		}
	}
	return nil
}

// chooseSheet takes the sheet that is named, or else the only one in sight that could be meant.
func (w *workbook) chooseSheet() (string, error) {
	all := w.GetSheetList()
	if i := slices.IndexFunc(all, func(name string) bool {
		return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(w.options.Sheet))
	}); i >= 0 {
		// A list is not on the sheet that was named for the prices.
		if head, err := w.head(all[i]); err != nil || !w.options.Undated || !holdsHistory(head) {
			return all[i], err
		}
	}
	if w.options.Sheet != "" && !w.options.Secondary {
		return "", message.Usagef("there is no sheet %s, only %s", message.Quoted(w.options.Sheet), listSheets(all))
	}
	var filled, fitting []string
	for _, name := range all {
		if visible, _ := w.GetSheetVisible(name); !visible { // It fails only on a name that is not listed.
			continue
		}
		head, err := w.head(name)
		if err != nil {
			return "", err
		}
		if len(head) > 0 {
			filled = append(filled, name)
		}
		if len(head) > 0 && holdsHistory(head) != w.options.Undated {
			fitting = append(fitting, name)
		}
	}
	switch {
	case len(filled) == 1:
		return filled[0], nil
	case len(fitting) == 1:
		return fitting[0], nil
	case len(filled) == 0 && len(all) < 2:
		return "", ErrEmpty
	case w.options.Undated: // Their names may be account numbers.
		return "", message.Usagef("there are several sheets; choose one with --sheet")
	}
	return "", message.Usagef("choose a sheet with --sheet: %s", listSheets(all))
}

func listSheets(names []string) string { return show.Few(seq.Map(names, message.Quoted), 12) }

// holdsHistory reports whether rows have numbers beside times that differ.
func holdsHistory(rows []Record) bool {
	var times []string
	for _, row := range rows {
		i := slices.IndexFunc(row.Cells, dates.IsDate)
		if i < 0 && dates.IsCount(row.Cell(0)) {
			i = 0
		}
		if i >= 0 && IsDataRow(row) {
			times = append(times, row.Cells[i])
		}
	}
	return len(seq.Unique(times)) > 1
}

// head returns the first rows of a sheet that are not empty.
func (w *workbook) head(sheet string) ([]Record, error) {
	rows, err := w.rows(sheet)
	var head []Record
	for cellsLeft := headBytes / 8; err == nil && len(head) < HeadRecords && cellsLeft > 0; {
		var row Record
		if row, err = rows.next(); row.Width() > 0 {
			head, cellsLeft = append(head, row), cellsLeft-len(row.Cells)
		}
	}
	if errors.Is(err, io.EOF) {
		return head, nil
	}
	return head, err
}

// text gives every row the width of the first ones, as a spreadsheet's export does. Its lines are the sheet's rows.
func (w *workbook) text(sheet string) (io.Reader, error) {
	markup := w.markup(sheet)
	if w.uncalculated(markup) {
		return nil, errors.New("the sheet has formulas that were never calculated; open the workbook in a spreadsheet, recalculate and save it")
	}
	head, err := w.head(sheet)
	if err != nil {
		return nil, err
	}
	if len(head) == 0 {
		return nil, fmt.Errorf("sheet %s is empty", message.Quoted(sheet))
	}
	cells := make([]string, slices.Max(seq.Map(head, Record.Width)))
	merged := mergedDown(markup)
	until := make([]int, len(cells)) // the last line on which a column's cell stays
	rows, err := w.rows(sheet)
	return newRowText(func() ([]string, error) {
		row, err := rows.next()
		for column := range cells {
			if row.Line > until[column] {
				cells[column], until[column] = row.Cell(column), merged[place{column, row.Line}]
			}
		}
		if row.Width() == 0 {
			return nil, err
		}
		return cells, err
	}), err
}
