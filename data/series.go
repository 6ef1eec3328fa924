package data

import (
	"math"
	"slices"
)

// series is one asset's rows in a file, by time.
type series struct {
	quote
	file *priceFile
	rows []int32
}

// fate is what became of a row. In a row of several assets the highest counts.
type fate uint8

const (
	notChosen fate = iota
	noPrice
	suspended
	repeated
	kept
)

var fateReasons = [kept + 1]string{noPrice: dropNoPrice, suspended: dropZero, repeated: dropRepeat}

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
		fate := kept
		switch {
		case math.IsNaN(prices[row]):
			fate = noPrice
		case prices[row] == 0 && s.untraded(row):
			fate = suspended
		case len(bars) > 0 && f.time(bars[len(bars)-1]) == f.time(row):
			if err := f.conflict(append([]int{s.price, s.raw, s.open}, s.features...), bars[len(bars)-1], row); err != nil {
				return err
			}
			fate = repeated
		default:
			bars = append(bars, row)
		}
		fates[row] = max(fates[row], fate)
	}
	s.rows = bars
	s.checkOpens()
	return nil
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

// checkOpens gives up opens that are on another scale than the closes, as they
// are when only the close was adjusted. Fills at them would be far off.
func (s *series) checkOpens() {
	if s.open < 0 {
		return
	}
	f := s.file
	opens, highs, lows, closes := f.values(s.open), f.values(s.high), f.values(s.low), f.values(s.price)
	if s.raw >= 0 {
		closes = f.values(s.raw)
	}
	// The oldest bars are adjusted most, and by them alone later rows change no earlier fill.
	const judged = 250
	present, zeros, above, below := 0, 0, 0, 0
	for i, row := range s.rows {
		zeros += oneIf(opens[row] == 0)
		if !(opens[row] > 0) || present == judged {
			continue
		}
		present++
		if high, low := at(highs, row), at(lows, row); low > 0 && high >= low {
			above += oneIf(closes[row] < 0.995*low)
			below += oneIf(closes[row] > 1.005*high)
		} else if i > 0 {
			above += oneIf(opens[row] > 1.03*max(closes[row], closes[s.rows[i-1]]))
			below += oneIf(opens[row] < 0.97*min(closes[row], closes[s.rows[i-1]]))
		}
	}
	switch lopsided := max(above-below, below-above); {
	case present == 0:
		s.open = -1
	case lopsided > 2 && lopsided > present/10:
		f.notef("the opens of %s are not used: they are on another scale than its closes, as when only the close is adjusted.", s.name)
		s.open = -1
	case zeros > 0:
		f.notef("%s has an open of 0 on %s, taken as missing.", s.name, counted(zeros, "bar"))
	}
}

// asset lays the series out on a calendar that holds all its times.
func (s *series) asset(calendar []int64, features []string) Asset {
	f := s.file
	a := Asset{
		Name: s.name, File: f.source.Name, Column: f.sheet.name(s.price), Adjusted: f.sheet.labels[s.price].role == roleAdjusted,
		Close: missing(len(calendar)), lines: map[int64]int{},
	}
	if s.open >= 0 {
		a.Open = missing(len(calendar))
	}
	if s.raw >= 0 {
		a.Traded = missing(len(calendar))
	}
	for _, name := range features {
		a.Features = append(a.Features, Feature{name, missing(len(calendar))})
	}
	prices, raws, opens := f.values(s.price), f.values(s.raw), f.values(s.open)
	i, last, factor := 0, math.NaN(), 1.0
	for _, row := range s.rows {
		for t := f.time(row); calendar[i] < t; {
			i++
		}
		price, open := prices[row], at(opens, row)
		if raws != nil && raws[row] != price {
			open *= price / raws[row]
		}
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
		if price <= 0 || open < 0 || isJump(last, open) {
			a.lines[calendar[i]] = int(f.lines[row])
		}
		last = price
	}
	return a
}
