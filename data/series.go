package data

import (
	"math"
	"slices"
)

// series is one asset's rows in a file, by time.
type series struct {
	quote
	file     *priceFile
	rows     []int32
	currency string
}

// fate is what became of a row. In a row of several assets the highest counts.
type fate uint8

const (
	notChosen fate = iota
	noPrice
	suspended
	repeated
	rounded
	otherLength
	live
	kept
)

var fateReasons = [kept + 1]string{
	noPrice: dropNoPrice, suspended: dropZero, repeated: dropRepeat, rounded: dropRounded, otherLength: dropLength, live: dropLive,
}

// keepBars drops the rows without a price, the duplicates and those from end on.
func (s *series) keepBars(end int64, fates []fate) error {
	f := s.file
	if prices := f.values(s.price); s.raw >= 0 && all(s.rows, func(row int32) bool { return math.IsNaN(prices[row]) }) {
		f.notef("column %s is empty for %s, so column %s is used.", f.sheet.name(s.price), s.name, f.sheet.name(s.raw))
		s.price, s.raw = s.raw, -1
	}
	prices := f.values(s.price)
	bars := make([]int32, 0, len(s.rows))
	for _, row := range s.rows {
		if f.time(row) >= end {
			break
		}
		fate := notChosen
		switch {
		case math.IsNaN(prices[row]):
			fate = noPrice
		case prices[row] == 0 && s.untraded(row):
			fate = suspended
		case len(bars) > 0 && f.time(bars[len(bars)-1]) == f.time(row):
			var err error
			if fate, err = s.duplicate(bars[len(bars)-1], row); err != nil {
				return err
			}
		default:
			bars = append(bars, row)
		}
		fates[row] = max(fates[row], fate)
	}
	s.rows = bars
	return nil
}

// duplicate says what a second row of one time is, unless it conflicts with the first.
func (s *series) duplicate(first, second int32) (fate, error) {
	columns := append([]int{s.price, s.raw, s.open}, s.features...)
	if all(columns, func(c int) bool { return sameValue(at(s.file.values(c), first), at(s.file.values(c), second)) }) {
		return repeated, nil
	}
	return rounded, s.file.conflict(columns, first, second, sameButForRounding)
}

// untraded reports whether the rest of a row shows that nothing was traded.
func (s *series) untraded(row int32) bool {
	f := s.file
	blank := func(column int) bool { return !(math.Abs(at(f.values(column), row)) > 0) }
	if s.volume >= 0 && blank(s.volume) && slices.ContainsFunc(f.values(s.volume), func(v float64) bool { return v > 0 }) {
		return true
	}
	return max(s.open, s.high, s.low) >= 0 && blank(s.open) && blank(s.high) && blank(s.low)
}

// scaleVotes counts the bars on which a price lies well above or below the close.
type scaleVotes struct{ bars, above, below int }

// add counts only the oldest bars. They are adjusted most, and by them alone later rows change no earlier fill.
func (v *scaleVotes) add(above, below bool) {
	const judged = 250
	if v.bars < judged {
		v.bars, v.above, v.below = v.bars+1, v.above+oneIf(above), v.below+oneIf(below)
	}
}

func (v *scaleVotes) lopsided() bool {
	return max(v.above-v.below, v.below-v.above) > max(2, v.bars/10)
}

// checkScales gives up opens, highs and lows that are on another scale than the
// closes, as they are when only the close was adjusted. Fills at them would be far off.
func (s *series) checkScales() {
	if s.open < 0 && s.high < 0 {
		return
	}
	f := s.file
	opens, highs, lows, closes := f.values(s.open), f.values(s.high), f.values(s.low), f.values(s.price)
	if s.raw >= 0 {
		closes = f.values(s.raw)
	}
	var openVotes, rangeVotes scaleVotes
	zeros := 0
	for i, row := range s.rows {
		open, high, low := at(opens, row), at(highs, row), at(lows, row)
		above, below := closes[row] < 0.995*low, closes[row] > 1.005*high
		if low > 0 && high > 0 {
			rangeVotes.add(above, below)
		}
		// An open within its range is on the range's scale, which shows more sharply.
		if before := closes[s.rows[max(i-1, 0)]]; !(low > 0 && open >= 0.995*low && open <= 1.005*high) {
			above, below = i > 0 && open > 1.03*max(closes[row], before), i > 0 && open < 0.97*min(closes[row], before)
		}
		if zeros += oneIf(open == 0); open > 0 {
			openVotes.add(above, below)
		}
	}
	const offScale = "the %s of %s are not used: they are on another scale than its closes, as when only the close is adjusted."
	switch {
	case openVotes.bars == 0:
		s.open = -1
	case openVotes.lopsided():
		f.notef(offScale, "opens", s.name)
		s.open = -1
	case zeros > 0:
		f.notef("%s has an open of 0 on %s, taken as missing.", s.name, counted(zeros, "bar"))
	}
	if rangeVotes.lopsided() {
		f.notef(offScale, "highs and lows", s.name)
	}
	if rangeVotes.lopsided() || rangeVotes.bars == 0 {
		s.high, s.low = -1, -1
	}
}

// asset lays the series out on a calendar that holds all its times.
func (s *series) asset(calendar []int64, features []string) Asset {
	f := s.file
	a := Asset{
		Name: s.name, File: f.source.Name, Column: f.sheet.name(s.price), Adjusted: f.sheet.labels[s.price].role == roleAdjusted,
		Currency: s.currency, Close: missing(len(calendar)),
	}
	if s.open >= 0 {
		a.Open = missing(len(calendar))
	}
	if min(s.high, s.low) >= 0 {
		a.High, a.Low = missing(len(calendar)), missing(len(calendar))
	}
	if s.raw >= 0 {
		a.Traded = missing(len(calendar))
	}
	for _, name := range features {
		a.Features = append(a.Features, Feature{name, missing(len(calendar))})
	}
	prices, raws, opens := f.values(s.price), f.values(s.raw), f.values(s.open)
	highs, lows := f.values(s.high), f.values(s.low)
	i, factor := 0, 1.0
	for _, row := range s.rows {
		for t := f.time(row); calendar[i] < t; {
			i++
		}
		price, adjustment := prices[row], 1.0
		if raws != nil && raws[row] != price {
			adjustment = price / raws[row]
		}
		if a.High != nil {
			a.High[i], a.Low[i] = priceOrNaN(highs[row]*adjustment), priceOrNaN(lows[row]*adjustment)
		}
		open := at(opens, row) * adjustment
		if a.Close[i] = price; open != 0 && !math.IsInf(open, 0) && opens != nil {
			a.Open[i] = open
		}
		if at(raws, row) > 0 {
			a.Traded[i], factor = raws[row], raws[row]/price
		} else if raws != nil {
			a.Traded[i] = factor * price
		}
		for k, column := range s.features {
			a.Features[k].Values[i] = f.values(column)[row]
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
