package data

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Options settle what a file cannot, and choose a part of it.
type Options struct {
	Assets      []string  // which assets, in this order; all if empty
	DateFormat  string    // dmy, mdy, ymd, or a pattern such as DD/MM/YYYY
	PriceColumn string    // the price column's name, or its number from 1
	To          string    // the last bar used, as typed; a bare date includes its whole day
	Splits      []string  // [ASSET@]DATE=RATIO: a split to adjust for, such as 2003-02-18=2; a ratio of 1 says the move was real
	Stdin       io.Reader // read for the path "-"
}

// Load reads price files, or the built-in sample if there are no paths. It
// does not call Tradable.
func Load(paths []string, o Options) (*Prices, error) {
	name, raw, err := SampleName, sample, error(nil)
	if len(paths) > 0 {
		name = paths[0]
		if raw, err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	var r io.Reader = bytes.NewReader(raw)
	if z, err := gzip.NewReader(bytes.NewReader(raw)); err == nil {
		r = z
	}
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil || len(rows) < 2 {
		return nil, errors.Join(fmt.Errorf("%s: no table of prices", name), err)
	}
	if len(paths) == 0 {
		rows[0][1] = sampleAsset
	}
	p, err := readClean(name, rows, o)
	if err != nil {
		return nil, err
	}
	p.Sources = []Source{{Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(raw))}}
	if p.IsSample() {
		p.Notes = []string{sampleNote}
	}
	if o.To != "" {
		to, err := ParseTime(o.To)
		if err != nil {
			return nil, err
		}
		p = p.Slice(0, p.Search(to.Add(day)))
	}
	return p, nil
}

func readClean(file string, rows [][]string, o Options) (*Prices, error) {
	header := strings.Split(strings.ToLower(strings.Join(rows[0], "\n")), "\n")
	open, price := slices.Index(header, "open"), slices.Index(header, "close")
	adjusted := slices.Index(header, "adj close")
	var assets []Asset
	var columns []int
	for j := 1; j < len(header); j++ {
		if j == max(price, adjusted) || price < 0 && (len(o.Assets) == 0 || slices.Contains(o.Assets, rows[0][j])) {
			assets = append(assets, Asset{Name: rows[0][j], File: file, Column: rows[0][j], Adjusted: j == adjusted})
			columns = append(columns, j)
		}
	}
	var times []time.Time
	for _, row := range rows[1:] {
		number := func(j int) float64 {
			if v, err := strconv.ParseFloat(row[j], 64); err == nil {
				return v
			}
			return math.NaN()
		}
		if !slices.ContainsFunc(columns, func(j int) bool { return !math.IsNaN(number(j)) }) {
			continue
		}
		t, err := time.Parse("1/2/2006", row[0])
		if err != nil {
			if t, err = ParseTime(row[0]); err != nil {
				return nil, err
			}
		}
		times = append(times, t)
		for k, j := range columns {
			assets[k].Close = append(assets[k].Close, number(j))
			if open >= 0 && price >= 0 {
				assets[k].Open = append(assets[k].Open, number(open)*(number(j)/number(price)))
			}
		}
	}
	return New(times, assets...)
}

// ParseTime reads a time that has only one reading, such as 2020-03-16.
func ParseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, usagef("%q is not a time such as 2020-03-16", text)
}

// Summary says in one line what was read.
func (p *Prices) Summary() string {
	return fmt.Sprintf("%s: %d bars, %s to %s", strings.Join(p.Names(), ", "), p.Len(), p.Clock.Format(p.Times[0]), p.Clock.Format(p.Times[p.Len()-1]))
}

// Tradable returns an error if the bars in p cannot be traded.
func (p *Prices) Tradable() error {
	for _, a := range p.Assets {
		if i := slices.IndexFunc(a.Close, func(c float64) bool { return c <= 0 }); i >= 0 {
			return fmt.Errorf("%s: the price on %s is not above zero; end before it with --to", a.File, p.Clock.Format(p.Times[i]))
		}
	}
	return nil
}

// Cautions returns what should be named beside results on these prices.
func (p *Prices) Cautions() []string {
	if p.IsSample() {
		return []string{sampleNote}
	}
	return nil
}
