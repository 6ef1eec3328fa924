package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// splitRatios are the usual numbers of new shares for an old one, or of old for a new one.
var splitRatios = []float64{1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100}

// isJump reports whether a move is as large as the smallest split could make it.
func isJump(from, to float64) bool { return from > leastJump*to || to > leastJump*from }

const leastJump = 1.4

// splitRatio returns the ratio of the split that would explain a move, or 0.
// A larger slack lets more of an ordinary move come on top of it.
func splitRatio(from, to, slack float64) float64 {
	factor := max(from/to, to/from)
	for _, ratio := range splitRatios {
		// Markets do fall by a third or a half overnight, so small ratios must fit closely.
		tolerance := slack * min(0.03*(ratio-1), 0.05)
		switch {
		case math.Abs(math.Log(factor/ratio)) > tolerance:
		case from > to:
			return ratio
		case ratio >= 2:
			return 1 / ratio
		}
	}
	return 0
}

func ratioText(ratio float64) string {
	switch {
	case ratio == 1.5:
		return "3:2"
	case ratio < 1:
		return fmt.Sprintf("1:%.0f", 1/ratio)
	}
	return fmt.Sprintf("%.0f:1", ratio)
}

// plainSplit returns the ratio if bar i opens at a split's ratio to the close of
// bar previous and is an ordinary day from there on, and else 0.
func (a *Asset) plainSplit(previous, i int) float64 {
	if a.Adjusted || a.Open == nil || !isJump(a.Close[previous], a.Open[i]) {
		return 0
	}
	const lookBack, calm, wild = 20, 0.06, 0.1
	moves, sum := 0, 0.0
	for j := previous; j > 0 && j > previous-lookBack; j-- {
		if m := math.Abs(math.Log(a.Close[j] / a.Close[j-1])); m < math.Log(leastJump) { // neither missing nor an earlier split
			moves, sum = moves+1, sum+m
		}
	}
	usual := sum / float64(max(moves, 1))
	if usual > wild || isCoarse(a.Close[previous], a.Open[i]) || math.Abs(math.Log(a.Close[i]/a.Open[i])) > max(calm, 4*usual) {
		return 0
	}
	return splitRatio(a.Close[previous], a.Open[i], 1)
}

// isCoarse reports whether two prices are so few cents that one tick doubles or halves them.
func isCoarse(a, b float64) bool {
	fewTicks := func(v float64) bool {
		digit := v / math.Pow10(int(math.Floor(math.Log10(v))))
		return v < 0.1 && math.Abs(digit-math.Round(digit)) < 1e-9
	}
	return fewTicks(a) && fewTicks(b)
}

// split is a user's word on a jump.
type split struct {
	text, asset string
	start, end  time.Time
	ratio       float64
}

func parseSplits(texts []string) ([]split, error) {
	splits := make([]split, len(texts))
	for i, text := range texts {
		s := split{text: quoted(text)}
		if at := strings.LastIndexByte(text, '@'); at >= 0 {
			s.asset, text = text[:at], text[at+1:]
		}
		date, ratio, _ := strings.Cut(text, "=")
		shares, old, isPair := strings.Cut(strings.ReplaceAll(ratio, "/", ":"), ":")
		s.ratio, _ = strconv.ParseFloat(shares, 64)
		if isPair {
			divisor, _ := strconv.ParseFloat(old, 64)
			s.ratio /= divisor
		}
		var err error
		if s.start, s.end, err = parsePeriod(date); err != nil || !(s.ratio >= 1e-6 && s.ratio <= 1e6) {
			return nil, usagef("--split %s is not like 2003-02-18=2:1 or MSFT@2003-02-18=2:1", s.text)
		}
		splits[i] = s
	}
	return splits, nil
}

// applySplits rescales the prices before each split. One after the last bar has nothing to mend.
func (p *Prices) applySplits(splits []split) error {
	for _, s := range splits {
		k := slices.IndexFunc(p.Assets, func(a Asset) bool { return strings.EqualFold(a.Name, s.asset) || s.asset == "" && len(p.Assets) == 1 })
		if k < 0 {
			return usagef("--split %s must start with one of the assets and an @: %s", s.text, listed(p.Names(), 20))
		}
		a, i := &p.Assets[k], p.Search(s.start)
		if i == p.Len() {
			continue
		}
		for i < p.Len() && math.IsNaN(a.Close[i]) {
			i++
		}
		if first, _, _ := a.Span(); i == p.Len() || i == first || !p.Times[i].Before(s.end) {
			return usagef("--split %s: %s has no bar then that follows another; give the first bar at the new price", s.text, a.Name)
		}
		if err := a.divideBefore(i, s); err != nil {
			return err
		}
		a.explained = append(a.explained, p.Times[i].UnixMicro())
		note := fmt.Sprintf("%s: prices before %s were divided by %.6g for a split.", a.Name, p.Clock.Format(p.Times[i]), s.ratio)
		if s.ratio == 1 {
			note = fmt.Sprintf("%s: the move on %s is taken as real.", a.Name, p.Clock.Format(p.Times[i]))
		}
		p.Notes = append(p.Notes, note)
	}
	return nil
}

// divideBefore adjusts for a split at bar i, unless that would make a jump rather than mend one.
func (a *Asset) divideBefore(i int, s split) error {
	_, previous, _ := (&Asset{Close: a.Close[:i]}).Span()
	if move := a.Close[i] / a.Close[previous]; math.Abs(math.Log(move*s.ratio)) > math.Abs(math.Log(move))+0.1 {
		return usagef("--split %s does not fit: %s goes from %.6g to %.6g there; check the date and the ratio, which is new shares to old",
			s.text, a.Name, a.Close[previous], a.Close[i])
	}
	if a.Traded == nil {
		a.Traded = slices.Clone(a.Close)
	}
	for _, prices := range a.quotes() {
		for j := range i {
			prices[j] /= s.ratio
		}
	}
	return nil
}
