package data

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
)

// WriteCSV writes a clean file that Load reads back to the same prices: a
// column an asset, or a row a time and asset where there are opens.
func (p *Prices) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	rows := p.wideRows
	if slices.ContainsFunc(p.Assets, func(a Asset) bool { return a.Open != nil }) {
		rows = p.longRows
	}
	for row := range rows {
		if err := out.Write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func (p *Prices) wideRows(yield func([]string) bool) {
	row := []string{"time"}
	for _, a := range p.Assets {
		row = append(row, SafeCell(a.Name))
	}
	for i := 0; yield(row) && i < p.Len(); i++ {
		row[0] = p.Clock.Format(p.Times[i])
		for j := range p.Assets {
			row[j+1] = numberCell(p.Assets[j].Close[i])
		}
	}
}

func (p *Prices) longRows(yield func([]string) bool) {
	if !yield([]string{"time", "asset", "open", "close"}) {
		return
	}
	for i, t := range p.Times {
		for _, a := range p.Assets {
			if math.IsNaN(a.Close[i]) {
				continue
			}
			row := []string{p.Clock.Format(t), SafeCell(a.Name), "", numberCell(a.Close[i])}
			if a.Open != nil {
				row[2] = numberCell(a.Open[i])
			}
			if !yield(row) {
				return
			}
		}
	}
}

func numberCell(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
