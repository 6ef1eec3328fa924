package data

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
)

// Steps yields the index of each of the asset's bars but the first, after that of the bar before it.
func (a *Asset) Steps() iter.Seq2[int, int] {
	return func(yield func(previous, i int) bool) {
		previous := -1
		for i, c := range a.Close {
			if math.IsNaN(c) {
				continue
			}
			if previous >= 0 && !yield(previous, i) {
				return
			}
			previous = i
		}
	}
}

// Tradable returns an error if a bar in p has a price at or below zero, or is
// plainly an unadjusted split: an opening gap at a split's ratio, then an
// ordinary day. The error says how to go on.
func (p *Prices) Tradable() error {
	for i := range p.Assets {
		a := &p.Assets[i]
		if err := cmp.Or(p.checkPositive(a), p.checkSplits(a)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Prices) checkPositive(a *Asset) error {
	for i, price := range a.Close {
		if a.Open != nil && a.Open[i] <= 0 {
			price = min(price, a.Open[i])
		}
		if !(price <= 0) {
			continue
		}
		advice := "remove the rows up to there"
		if first, _, _ := a.Span(); i > first {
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

// Cautions returns what should be named beside results on these prices: moves
// that may be splits, price columns that may lack dividends, columns that may
// be assets, and a last line that was cut short.
func (p *Prices) Cautions() []string {
	if p.IsSample() {
		return []string{sampleNote}
	}
	var cautions, jumps, columns []string
	for i := range p.Assets {
		a := &p.Assets[i]
		jumps = append(jumps, p.possibleSplits(a)...)
		if !a.Adjusted && a.File != "" && !slices.Contains(columns, a.Column) {
			columns = append(columns, a.Column)
		}
	}
	if len(jumps) > 0 {
		cautions = append(cautions, fmt.Sprintf("Taken as real, though it may be an unadjusted split or a bad price: %s. If it is a split, adjust with --split.", listed(jumps, 12)))
	}
	if len(columns) > 0 {
		cautions = append(cautions, fmt.Sprintf("Not marked as adjusted, so returns may lack dividends: column %s.", listed(columns, 3)))
	}
	for _, s := range p.Sources {
		if len(s.passedOver) > 0 {
			cautions = append(cautions, fmt.Sprintf("%s: not taken for an asset, because of its name: column %s. If it is one, rename it.", s.Name, listed(s.passedOver, 8)))
		}
		if i := slices.IndexFunc(s.Dropped, func(d Dropped) bool { return d.Reason == dropCut }); i >= 0 {
			cautions = append(cautions, fmt.Sprintf("%s: %s.", s.Name, s.Dropped[i]))
		}
	}
	return cautions
}

// possibleSplits names the moves of a split's size. In an adjusted column only far larger ones count.
func (p *Prices) possibleSplits(a *Asset) []string {
	var jumps []string
	for previous, i := range a.Steps() {
		from, to := a.Close[previous], a.Close[i]
		if !isJump(from, to) || from <= 0 || to <= 0 || slices.Contains(a.explained, p.Times[i].UnixMicro()) {
			continue
		}
		factor := max(from/to, to/from)
		if a.plainSplit(previous, i) == 0 && (factor > 4 || !a.Adjusted && (factor > 1.8 || splitRatio(from, to, 3) != 0)) {
			jumps = append(jumps, fmt.Sprintf("%s %+.0f%% on %s", a.Name, 100*(to/from-1), p.Clock.Format(p.Times[i])))
		}
	}
	return jumps
}

// Summary says in one line what was read.
func (p *Prices) Summary() string {
	if p.Len() == 0 {
		return listed(p.Names(), 4) + ": no bars"
	}
	line := fmt.Sprintf("%s: %s, %s to %s", listed(p.Names(), 4), counted(p.Len(), BarName(p.BarLength())+" bar"),
		p.Clock.Format(p.Times[0]), p.Clock.Format(p.Times[p.Len()-1]))
	var columns []string
	for _, a := range p.Assets {
		if a.Column != "" && a.Column != a.Name && !slices.Contains(columns, a.Column) {
			columns = append(columns, a.Column)
		}
	}
	dropped := 0
	for _, s := range p.Sources {
		for _, d := range s.Dropped {
			dropped += d.Rows
		}
	}
	parts := []string{line}
	if p.IsSample() {
		return line + ", " + SampleName
	}
	if len(columns) > 0 {
		parts = append(parts, "column "+listed(columns, 2))
	}
	if dropped > 0 {
		parts = append(parts, counted(dropped, "row")+" dropped (see inspect)")
	}
	return strings.Join(parts, ", ")
}
