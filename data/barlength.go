package data

import (
	"fmt"
	"slices"
	"time"
)

// This file keeps the bars of all series to one length, on which every yearly figure and default limit rests.

// stretch is a part of a series whose bars have one length. It holds the steps into the bars from first to last.
type stretch struct {
	length      time.Duration
	first, last int
}

// stretchSteps is how many steps show a bar length.
const stretchSteps = 12

// step returns the time from the bar before to bar i.
func (s *series) step(i int) time.Duration { return s.time(i).Sub(s.time(i - 1)) }

func (s *series) time(i int) time.Time { return fromMicros(s.file.time(s.rows[i])) }

// nominalLength returns the bar length that a step stands for, given summer time and holidays, or 0 for none.
func nominalLength(step time.Duration) time.Duration {
	if step < 22*time.Hour {
		return step
	}
	for _, usual := range [...]struct{ length, slack time.Duration }{
		{day, 2 * time.Hour}, {week, 2 * day}, {2 * week, 2 * day}, {month, 5 * day}, {quarter, 7 * day}, {year, 10 * day},
	} {
		if (step - usual.length).Abs() <= usual.slack {
			return usual.length
		}
	}
	return 0
}

// regularLength returns the length of the shortest of the steps up to bar last, if half
// of them have it. Halts and thin trading lengthen steps too, but not evenly.
func (s *series) regularLength(last int) time.Duration {
	var steps [stretchSteps]time.Duration
	for i := range steps {
		steps[i] = s.step(last - i)
	}
	length, alike := nominalLength(slices.Min(steps[:])), 0
	for _, step := range steps {
		alike += oneIf(nominalLength(step) == length)
	}
	if 2*alike < len(steps) {
		return 0
	}
	return length
}

// stretches returns the series' regular parts, newest first.
func (s *series) stretches() []stretch {
	const leastIntraday = 8 * stretchSteps
	var found []stretch
	for end := len(s.rows) - 1; end > 0 && len(s.rows) > stretchSteps; end -= stretchSteps {
		last := max(end, stretchSteps)
		length, n := s.regularLength(last), len(found)
		switch first := last - stretchSteps + 1; {
		case length == 0:
		case n > 0 && found[n-1].length == length:
			found[n-1].first = first
		default:
			found = append(found, stretch{length, first, last})
		}
	}
	if all(found, func(r stretch) bool { return r.length < day }) { // a quiet hour can look like longer bars
		return slices.DeleteFunc(found, func(r stretch) bool { return r.last-r.first < leastIntraday-1 })
	}
	return found
}

// lastChange returns the first bar of the series' final length, with the lengths
// before it and from it on. The bar is 0 if the length never changes.
func (s *series) lastChange() (bar int, before, after time.Duration) {
	found := s.stretches()
	i := slices.IndexFunc(found, func(r stretch) bool { return 2*min(r.length, found[0].length) <= max(r.length, found[0].length) })
	if i < 0 {
		return 0, 0, 0
	}
	older, newer := found[i], found[i-1]
	if older.length > newer.length {
		for bar = older.last; bar < newer.last && s.step(bar+1) > older.length/2; {
			bar++
		}
	} else {
		for bar = newer.first - 1; bar > older.first && s.step(bar) > newer.length/2; {
			bar--
		}
	}
	return bar, older.length, found[0].length
}

// keepOneLength leaves out the bars before a change of length, as when a fund
// was priced weekly until it listed. If few bars would be left, it refuses.
func (s *series) keepOneLength(fates []fate) error {
	const enough = 250
	bar, before, after := s.lastChange()
	if bar == 0 {
		return nil
	}
	f := s.file
	date := f.clock.Format(s.time(bar))
	change := fmt.Sprintf("%s has %s bars up to %s and %s bars after it", s.name, BarName(before), date, BarName(after))
	if len(s.rows)-bar < min(enough, bar) || after < day && before >= day {
		return linef(f.lines[s.rows[bar]], "%s; use the earlier ones with --to %s, or remove them", change, date)
	}
	f.notef("%s. Only the %s ones are used; for the others, give --to %s.", change, BarName(after), date)
	for _, row := range s.rows[:bar] {
		fates[row] = max(fates[row], otherLength)
	}
	s.rows = s.rows[bar:]
	return nil
}

// dropLiveRows leaves out the latest day's quote, which vendors put after weekly and longer bars.
func (s *series) dropLiveRows(fates []fate) {
	const leastBars = 10
	length := barLength(len(s.rows), s.time)
	if length < week || nominalLength(length) != length {
		return
	}
	for n := len(s.rows) - 1; n >= leastBars && (s.step(n) < length/5*4 || samePeriod(s.time(n-1), s.time(n), length)); n-- {
		fates[s.rows[n]], s.rows = max(fates[s.rows[n]], live), s.rows[:n]
	}
}

// samePeriod reports whether b lies in the week or the month that a begins.
func samePeriod(a, b time.Time, length time.Duration) bool {
	return length == week && a.Weekday() == time.Monday && b.Sub(a) < week-day/2 ||
		length == month && a.Day() == 1 && b.Month() == a.Month() && b.Sub(a) < 31*day
}

// checkBarLengths refuses assets whose bars differ in length, such as daily and monthly ones.
func checkBarLengths(chosen []*series) error {
	const leastBars = 5
	var first *series
	var firstLength time.Duration
	for _, s := range chosen {
		if len(s.rows) < leastBars {
			continue
		}
		length := barLength(len(s.rows), s.time)
		switch {
		case first == nil:
			first, firstLength = s, length
		case max(length, firstLength)/3 <= min(length, firstLength):
		case s.file != first.file:
			return fmt.Errorf("%s has %s bars and %s has %s bars; give all files bars of one length",
				first.file.source.Name, BarName(firstLength), s.file.source.Name, BarName(length))
		case max(length, firstLength) >= day || len(s.stretches()) > 0 && len(first.stretches()) > 0: // else one is just thinly traded
			return inFile(s.file.source.Name, fmt.Errorf("%s has %s bars and %s has %s bars; choose assets with bars of one length with --asset",
				first.name, BarName(firstLength), s.name, BarName(length)))
		}
	}
	return nil
}
