package main

import (
	"fmt"
	"io"

	"github.com/drl-trade/drl-trade/data"
)

func inspectPrices(w io.Writer, p *data.Prices, asJSON bool) error {
	if asJSON {
		return writeJSON(w, map[string]any{"bars_per_year": p.BarsPerYear(), "notes": p.Notes})
	}
	_, err := fmt.Fprintln(w, p.Summary())
	return err
}
