package data

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"
	gota "github.com/go-gota/gota/series"

	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/pricefile"
)

const frameName = "DataFrame"

// DataFrame returns the prices in the layout of WriteCSV: times and names as
// text, and prices as floats that are NaN where missing.
func (p *Prices) DataFrame() dataframe.DataFrame {
	var rows [][]string
	for row := range p.rows(func(name string) string { return name }) {
		rows = append(rows, slices.Clone(row))
	}
	return dataframe.LoadRecords(rows, dataframe.DetectTypes(false), dataframe.DefaultType(gota.Float), dataframe.NaNValues(nil),
		dataframe.WithTypes(map[string]gota.Type{"time": gota.String, "asset": gota.String}))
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
	o.file.Encoding = "utf-8"
	f, err := pricefile.Read(frameName, &text, o.file)
	if err != nil {
		return nil, message.InFile(frameName, err)
	}
	return assemble([]*pricefile.File{f}, o)
}
