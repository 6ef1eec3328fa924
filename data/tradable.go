package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Tradable returns an error if a bar in p has a price at or below zero, or is
// plainly an unadjusted split: an opening gap at a split's ratio, then an
// ordinary day. The error says how to go on.
func (p *Prices) Tradable() error {
	if err := p.checkCurrencies(); err != nil {
		return err
	}
	for i := range p.Assets {
		a := &p.Assets[i]
		if err := cmp.Or(p.checkPositive(a), p.checkSplits(a)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Prices) checkPositive(a *Asset) error {
	first, last, _ := a.Span()
	for i, price := range a.Close {
		if i == last && i > first && price == 0 && !(at(a.Open, int32(i)) < 0) {
			continue // a total loss
		}
		if a.Open != nil && a.Open[i] <= 0 {
			price = min(price, a.Open[i])
		}
		if !(price <= 0) {
			continue
		}
		advice := "remove the rows up to there"
		if i > first {
			advice = "end before it with --to " + p.Clock.Format(p.Times[i-1])
		}
		if price == 0 {
			advice += ", or empty the cell if nothing was traded"
		}
		return p.barError(a, i, "%s is %.10g on %s, and a price at or below zero has no return; %s", a.Name, price, p.Clock.Format(p.Times[i]), advice)
	}
	return nil
}

// checkSplits describes an asset's first plain split, and offers a flag that adjusts for all of them.
func (p *Prices) checkSplits(a *Asset) error {
	prefix := ""
	if len(p.Assets) > 1 {
		prefix = a.Name + "@"
	}
	var splits []string
	var before, first int
	for previous, i := range a.Steps() {
		if ratio := a.plainSplit(previous, i); ratio != 0 && !slices.Contains(a.explained, p.Times[i].UnixMicro()) {
			if splits == nil {
				before, first = previous, i
			}
			splits = append(splits, prefix+p.Clock.Format(p.Times[i])+"="+ratioText(ratio))
		}
	}
	if splits == nil {
		return nil
	}
	const most = 20
	date := p.Clock.Format(p.Times[first])
	return p.barError(a, first, "%s opens at %.6g on %s after a close of %.6g, which looks like an unadjusted split; "+
		"use adjusted prices, adjust with --split %s, or say that the move was real with --split %s%s=1",
		a.Name, a.Open[first], date, a.Close[before], strings.Join(splits[:min(len(splits), most)], ","), prefix, date)
}

// barError places a fault in its file, and on its line, where they are known.
func (p *Prices) barError(a *Asset, i int, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if line, ok := a.lines[p.Times[i].UnixMicro()]; ok {
		err = linef(line, "%v", err)
	}
	if a.File == "" {
		return err
	}
	return inFile(a.File, err)
}
