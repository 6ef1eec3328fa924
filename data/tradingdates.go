package data

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// This file dates daily bars by their trading day, where their stamps show another.

const (
	microsPerHour = microsPerDay / 24
	lateHour      = 11 * microsPerHour // midnight in New Zealand's summer, in UTC
	leastStamps   = 10                 // from which a pattern shows
)

// stamps sums up the times of a series' priced rows, as they are written.
type stamps struct {
	daily            bool   // no two are on one day
	earliest, latest int64  // time of day
	lateOn           [7]int // by weekday, how many are late enough to be the next midnight further east
	count            int
	nearMidnight     bool // all are at 00:00 or 23:00
}

func timeOfDay(micros int64) int64 { return micros - startOfDay(micros) }

func (s *series) pricedRows() []int32 {
	prices, raws := s.file.values(s.price), s.file.values(s.raw)
	return slices.DeleteFunc(slices.Clone(s.rows), func(row int32) bool { return math.IsNaN(prices[row]) && math.IsNaN(at(raws, row)) })
}

func (s *series) stamps() stamps {
	st := stamps{daily: true, earliest: microsPerDay, nearMidnight: true}
	f, rows := s.file, s.pricedRows()
	for i, row := range rows {
		wall, clock := f.walls[row], timeOfDay(f.walls[row])
		if i > 0 && f.time(row) != f.time(rows[i-1]) && !onDifferentDays(f.walls[rows[i-1]], wall) {
			return stamps{}
		}
		st.earliest, st.latest, st.count = min(st.earliest, clock), max(st.latest, clock), st.count+1
		st.nearMidnight = st.nearMidnight && clock%(23*microsPerHour) == 0
		st.lateOn[fromMicros(wall).Weekday()] += oneIf(clock >= lateHour)
	}
	return st
}

// onDifferentDays allows for the day of 23 hours with which summer time starts.
func onDifferentDays(a, b int64) bool {
	return b-a == 23*microsPerHour || b-a >= microsPerDay/2 && startOfDay(a) != startOfDay(b)
}

// acrossSummerTime recognises London's midnights in UTC, which fall on the day before in summer.
func (st stamps) acrossSummerTime() bool {
	return st.count >= leastStamps && st.nearMidnight && st.earliest < st.latest
}

// onTheEve recognises a week of Monday to Friday that shows as Sunday to Thursday.
func (st stamps) onTheEve() bool {
	return st.count >= leastStamps && st.lateOn[time.Sunday] > 0 && st.lateOn[time.Friday] == 0
}

// dateByTradingDay puts on one calendar the daily series of a file that are stamped
// in different zones, as they are when each market's midnight is written in UTC.
func (f *priceFile) dateByTradingDay() error {
	if f.atMidnight() {
		return nil
	}
	var each []stamps
	for _, s := range f.series {
		st := s.stamps()
		if !st.daily {
			return nil
		}
		each = append(each, st)
	}
	priced := slices.DeleteFunc(slices.Clone(each), func(st stamps) bool { return st.count == 0 })
	if !slices.ContainsFunc(priced, func(st stamps) bool { return st.count >= leastStamps }) {
		return nil
	}
	alike := all(priced, func(st stamps) bool { return st.earliest == priced[0].earliest && st.latest == priced[0].latest })
	startsOfDays := slices.ContainsFunc(priced, func(st stamps) bool { return st.earliest < lateHour && !st.onTheEve() || st.acrossSummerTime() })
	var moved []string
	for i, s := range f.series {
		switch st := each[i]; {
		case st.acrossSummerTime() || st.onTheEve() && startsOfDays:
			moved = append(moved, s.name)
			s.moveToNextMidnight()
		case st.onTheEve() && !all(priced, stamps.onTheEve):
			return errOnTheEve(s.name)
		}
	}
	if len(moved) > 0 {
		f.notef("bars of %s that are stamped on the evening before were dated by their trading day.", listed(moved, 8))
	}
	// Epochs that share one time of day are as good a calendar as dates.
	if len(moved) > 0 || !alike || !f.sheet.times.forms[counter] {
		f.clock = Dates
		f.sortGroups()
	}
	return nil
}

func (s *series) moveToNextMidnight() {
	for _, row := range s.pricedRows() {
		if wall := &s.file.walls[row]; timeOfDay(*wall) >= lateHour {
			*wall = startOfDay(*wall) + microsPerDay
		}
	}
}

func errOnTheEve(name string) error {
	return fmt.Errorf("%s has bars late on Sundays and none on Fridays, so each may hold the next day's close; to join it with others, write its trading dates alone", name)
}

// closesAtNextMidnight recognises CoinGecko's daily prices. Each is taken at
// the midnight that it is stamped with, and so closes the day before.
func (f *priceFile) closesAtNextMidnight() bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(f.sheet.labels, func(l label) bool { return slices.Contains(names, joined(words(l.text))) })
	}
	snapshots := has("snappedat") || has("marketcap", "marketcaps") && has("totalvolume", "totalvolumes") && has("price", "prices")
	return snapshots && f.sheet.column(roleOpen) < 0 && f.clock == Dates && f.atMidnight()
}

// dateSnapshotsByTheirDay moves such prices to the day that they close, if other files are dated so.
func dateSnapshotsByTheirDay(files []*priceFile) {
	if all(files, (*priceFile).closesAtNextMidnight) {
		return
	}
	for _, f := range files {
		if !f.closesAtNextMidnight() {
			continue
		}
		for row := range f.walls {
			f.walls[row] -= microsPerDay
		}
		f.notef("its prices are taken at midnight, so each was joined with the other files' closes of the day before.")
	}
}
