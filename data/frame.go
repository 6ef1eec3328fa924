package data

import (
	"bytes"
	"encoding/csv"
	"fmt"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"
)

const frameName = "DataFrame"

// DataFrame returns the prices in the layout of WriteCSV: times and names as
// text, and prices as floats that are NaN where missing.
func (p *Prices) DataFrame() dataframe.DataFrame {
	var names []string
	var cells [][]string
	for row := range p.rows(func(name string) string { return name }) {
		if names == nil {
			names, cells = append(names, row...), make([][]string, len(row))
			continue
		}
		for i, cell := range row {
			cells[i] = append(cells[i], cell)
		}
	}
	columns := make([]gota.Series, len(names))
	for i, name := range names {
		kind := gota.Float
		if i == 0 || i == 1 && p.needsLongLayout() {
			kind = gota.String
		}
		columns[i] = gota.New(cells[i], kind, name)
	}
	return dataframe.New(columns...)
}

// FromDataFrame reads a DataFrame by the rules for files. In messages, its first row is line 2.
func FromDataFrame(frame dataframe.DataFrame, options Options) (*Prices, error) {
	if frame.Err != nil {
		return nil, fmt.Errorf("%s: %w", frameName, frame.Err)
	}
	o, err := options.check()
	if err != nil {
		return nil, err
	}
	rows := frame.Records()
	for column, kind := range frame.Types() {
		for i, row := range rows {
			if i > 0 && kind == gota.Float {
				row[column] = numberCell(frame.Elem(i-1, column).Float()) // Records keeps six decimals only
			} else {
				row[column] = SafeCell(row[column])
			}
		}
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return nil, err
	}
	o.Encoding = "utf-8"
	f, err := readPriceFile(frameName, &text, o)
	if err != nil {
		return nil, inFile(frameName, err)
	}
	return assemble([]*priceFile{f}, o)
}
