package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/data/internal/dates"
	"github.com/drl-trade/drl-trade/data/internal/heading"
	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/pricefile"
	"github.com/drl-trade/drl-trade/data/internal/seq"
)

// align fills p with the series on the union of their times.
func (p *Prices) align(files []*pricefile.File, chosen []*pricefile.Series, features []string) error {
	calendar, err := pricefile.Union(files)
	if err != nil {
		return err
	}
	if len(calendar)*len(chosen) > MaxValues {
		return fmt.Errorf("%d assets on %d times are past the limit of %d million values; choose some with --asset",
			len(chosen), len(calendar), MaxValues/1_000_000)
	}
	p.Times = seq.Map(calendar, dates.FromMicros)
	p.Assets = seq.Map(chosen, func(s *pricefile.Series) Asset { return p.assetOf(s, calendar, features) })
	p.noteAbsences()
	p.dropRepeatedOpens()
	return pricefile.CheckBarLengths(chosen)
}

// noteAbsences says where assets have no bar.
func (p *Prices) noteAbsences() {
	var late, early, holed []string
	for _, a := range p.Assets {
		first, last, bars := a.Span()
		if first > 0 {
			late = append(late, fmt.Sprintf("%s on %s", a.Name, p.FormatBar(first)))
		}
		if last < p.Len()-1 {
			early = append(early, fmt.Sprintf("%s on %s", a.Name, p.FormatBar(last)))
		}
		if holes := last - first + 1 - bars; holes > 0 {
			holed = append(holed, fmt.Sprintf("%s on %s", a.Name, message.Counted(holes, "bar")))
		}
	}
	p.Notes = slices.Concat(p.Notes, naming("Starting after the first bar: %s.", late, 8), naming("Ending before the last bar: %s.", early, 8),
		naming("Without a price while others have one, and not filled: %s.", holed, 8))
}

// assetOf lays a series out on a calendar that holds all its times.
func (p *Prices) assetOf(s *pricefile.Series, calendar []int64, features []string) Asset {
	f := s.File
	a := Asset{
		Name: s.Name, File: f.Source.Name, Column: f.Layout.Name(s.Price), Currency: s.Currency,
		Adjusted: f.Layout.Labels[s.Price].Role == heading.Adjusted || p.Clock == Dates && s.AdjustedByDefault(),
		Close:    seq.NaNs(len(calendar)), lines: lineIndex{p.Times, make([]int32, len(calendar))},
	}
	if s.Open >= 0 {
		a.Open = seq.NaNs(len(calendar))
	}
	if min(s.High, s.Low) >= 0 {
		a.High, a.Low = seq.NaNs(len(calendar)), seq.NaNs(len(calendar))
	}
	if s.Raw >= 0 {
		a.Traded = seq.NaNs(len(calendar))
	}
	for _, name := range features {
		a.Features = append(a.Features, Feature{name, seq.NaNs(len(calendar))})
	}
	prices, raws, opens := f.Values(s.Price), f.Values(s.Raw), f.Values(s.Open)
	highs, lows := f.Values(s.High), f.Values(s.Low)
	i, factor := 0, 1.0
	for _, row := range s.Rows {
		for t := f.Time(row); calendar[i] < t; {
			i++
		}
		a.lines.lines[i] = f.Lines[row]
		price, adjustment := prices[row], 1.0
		if raws != nil && raws[row] != price {
			adjustment = price / raws[row]
		}
		if a.High != nil {
			a.High[i], a.Low[i] = priceOrNaN(highs[row]*adjustment), priceOrNaN(lows[row]*adjustment)
		}
		open := seq.At(opens, row) * adjustment
		if a.Close[i] = price; open != 0 && !math.IsInf(open, 0) && opens != nil {
			a.Open[i] = open
		}
		if seq.At(raws, row) > 0 {
			a.Traded[i], factor = raws[row], raws[row]/price
		} else if raws != nil {
			a.Traded[i] = factor * price
		}
		for k, column := range s.Features {
			a.Features[k].Values[i] = f.Values(column)[row]
		}
	}
	return a
}

func priceOrNaN(v float64) float64 {
	if v <= 0 || math.IsInf(v, 0) {
		return math.NaN()
	}
	return v
}
