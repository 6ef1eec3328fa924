package data

import (
	"fmt"
	"math"
	"time"
)

// AsOf returns, for each bar of p, the last value that was known by then, lag
// bars late. It is NaN before the first, and never comes from the future:
//
//   - A row with a date alone counts from that date's daily bar, and from the
//     next day's first intraday bar. One with a month alone counts from its end.
//   - A row with a time of day counts from the next date's daily bar, since it
//     may be later than the close.
func (s *Series) AsOf(p *Prices, lag int) ([]float64, error) {
	if lag < 0 {
		return nil, usagef("a lag of %d bars would take values from the future", lag)
	}
	if err := s.checkClock(p); err != nil {
		return nil, err
	}
	joined := missing(p.Len())
	row, last := 0, math.NaN()
	for i := range p.Len() - min(lag, p.Len()) {
		for ; row < len(s.Times) && !s.knownAt(row, p.Clock).After(p.Times[i]); row++ {
			if s.has(row) {
				last = s.Values[row]
			}
		}
		joined[i+lag] = last
	}
	return joined, nil
}

// knownAt returns the earliest time of a bar on a clock that may use a row.
func (s *Series) knownAt(row int, bars Clock) time.Time {
	t := s.Times[row]
	if s.months > 0 {
		t = t.AddDate(0, s.months, -1)
	}
	if s.Clock == Dates && bars != Dates {
		return t.Add(day)
	}
	return t
}

func (s *Series) checkClock(p *Prices) error {
	if s.Clock == p.Clock || s.Clock == Dates || p.Clock == Dates {
		return nil
	}
	return inFile(s.file, fmt.Errorf("it has %s and the prices have %s, so they cannot be matched; write them alike", clockNames[s.Clock], clockNames[p.Clock]))
}

// Match is a Series laid on the bars that have its very times.
type Match struct {
	Values    []float64   // for each bar; NaN without a row
	Rows      []int       // for each bar, the series' row, or -1
	Unmatched []time.Time // of the rows with a value that match no bar
	Note      string      // counts and names those, if there are any
}

// Exact matches the series' rows with the bars of p by time or, where both are
// daily, by date. It is an error if no row matches.
func (s *Series) Exact(p *Prices) (Match, error) {
	if err := s.checkClock(p); err != nil {
		return Match{}, err
	}
	times, reach := s.Times, time.Duration(1)
	switch {
	case s.Clock == Dates && p.Clock != Dates && p.BarLength() >= day:
		reach = day
	case s.Clock != Dates && p.Clock == Dates && s.dates != nil:
		times = s.dates
	case (s.Clock == Dates) != (p.Clock == Dates):
		return Match{}, inFile(s.file, fmt.Errorf("it has %s and the prices have %s; give each row the time of its bar", clockNames[s.Clock], clockNames[p.Clock]))
	}
	m := Match{Values: missing(p.Len()), Rows: make([]int, p.Len())}
	for i := range m.Rows {
		m.Rows[i] = -1
	}
	var names []string
	matched := 0
	for row, t := range times {
		if i := p.Search(t); i < p.Len() && p.Times[i].Before(t.Add(reach)) {
			m.Values[i], m.Rows[i] = s.Values[row], row
			matched++
		} else if s.has(row) {
			m.Unmatched, names = append(m.Unmatched, s.Times[row]), append(names, s.Clock.Format(s.Times[row]))
		}
	}
	if matched == 0 {
		return Match{}, inFile(s.file, fmt.Errorf("none of its dates (%s) matches a bar of %s", listed(names, 2), p.Summary()))
	}
	if len(names) > 0 {
		m.Note = fmt.Sprintf("%s: no bar matches %s, left out: %s.", s.file, counted(len(names), "date"), listed(names, 5))
	}
	return m, nil
}
