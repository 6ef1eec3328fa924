package data

import (
	"fmt"
	"slices"
	"time"
)

var clockNames = [...]string{Dates: "dates", UTC: "times with a zone", Local: "times without a zone"}

// commonClock returns the clock that all files share. Daily bars stamped with
// their market's opening time are joined with others by their dates.
func commonClock(files []*priceFile) (Clock, error) {
	if len(files) == 0 {
		return Dates, nil
	}
	for _, f := range files {
		if err := f.dateByTradingDay(); err != nil {
			return 0, inFile(f.source.Name, err)
		}
	}
	dateSnapshotsByTheirDay(files)
	if len(files) > 1 && all(files, func(f *priceFile) bool { return f.clock == Dates || f.datedByUTC() }) {
		for _, f := range files {
			if f.clock != Dates {
				f.clock = Dates
				f.notef("its bars are daily, and were joined with the other files' by their dates in UTC.")
			}
		}
	}
	if i := slices.IndexFunc(files, (*priceFile).stampedOnTheEve); i >= 0 && !all(files, (*priceFile).stampedOnTheEve) {
		return 0, errOnTheEve(files[i].source.Name)
	}
	for _, f := range files {
		if first := files[0]; f.clock != first.clock {
			return 0, fmt.Errorf("%s has %s and %s has %s, so their bars cannot be matched; export them alike",
				first.source.Name, clockNames[first.clock], f.source.Name, clockNames[f.clock])
		}
	}
	return files[0].clock, nil
}

// align fills p with the series on the union of their times.
func (p *Prices) align(chosen []*series, features []string) error {
	calendar, err := union(chosen)
	if err != nil {
		return err
	}
	if len(calendar)*len(chosen) > MaxValues {
		return fmt.Errorf("%d assets on %d times are past the limit of %d million values; choose some with --asset",
			len(chosen), len(calendar), MaxValues/1_000_000)
	}
	p.Times = make([]time.Time, len(calendar))
	for i, t := range calendar {
		p.Times[i] = fromMicros(t)
	}
	for _, s := range chosen {
		p.Assets = append(p.Assets, s.asset(calendar, features))
	}
	p.noteAbsences()
	p.dropRepeatedOpens()
	return checkBarLengths(chosen)
}

// union returns every time at which one of the series has a bar.
func union(chosen []*series) ([]int64, error) {
	var files []*priceFile
	used := map[*priceFile][]bool{}
	for _, s := range chosen {
		if used[s.file] == nil {
			used[s.file], files = make([]bool, len(s.file.lines)), append(files, s.file)
		}
		isUsed := used[s.file]
		for _, row := range s.rows {
			isUsed[row] = true
		}
	}
	var calendar []int64
	for _, f := range files {
		start := len(calendar)
		calendar = slices.Grow(calendar, len(f.lines))
		for row, isUsed := range used[f] {
			if isUsed {
				calendar = append(calendar, f.time(int32(row)))
			}
		}
		slices.Sort(calendar[start:])
		calendar = calendar[:start+len(slices.Compact(calendar[start:]))]
	}
	if len(files) == 1 {
		return calendar, nil
	}
	apart := len(calendar)
	slices.Sort(calendar)
	if calendar = slices.Compact(calendar); len(calendar) == apart {
		return nil, fmt.Errorf("%s and %s have no time in common; if they are parts of one history, join them into one file",
			files[0].source.Name, files[1].source.Name)
	}
	return calendar, nil
}

// noteAbsences says where assets have no bar.
func (p *Prices) noteAbsences() {
	var late, early, holed []string
	for _, a := range p.Assets {
		first, last, bars := a.Span()
		if first > 0 {
			late = append(late, fmt.Sprintf("%s on %s", a.Name, p.Clock.Format(p.Times[first])))
		}
		if last < p.Len()-1 {
			early = append(early, fmt.Sprintf("%s on %s", a.Name, p.Clock.Format(p.Times[last])))
		}
		if holes := last - first + 1 - bars; holes > 0 {
			holed = append(holed, fmt.Sprintf("%s on %s", a.Name, counted(holes, "bar")))
		}
	}
	note := func(absence string, assets []string) {
		if len(assets) > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("%s: %s.", absence, listed(assets, 8)))
		}
	}
	note("Starting after the first bar", late)
	note("Ending before the last bar", early)
	note("Without a price while others have one, and not filled", holed)
}
