package data

import (
	"cmp"
	"slices"
	"time"
)

// time returns a row's time on the grid's clock.
func (g *grid) time(row int32) int64 {
	if g.clock == Dates {
		return startOfDay(g.walls[row])
	}
	return g.walls[row] - int64(g.offsets[row])*time.Minute.Microseconds()
}

// While a file is read, times are microseconds since 1970, which reach further than nanoseconds.
const microsPerDay = int64(day / time.Microsecond)

func startOfDay(micros int64) int64 {
	return micros - (micros%microsPerDay+microsPerDay)%microsPerDay
}

func fromMicros(micros int64) time.Time { return time.UnixMicro(micros).UTC() }

// settleTimes decides the order of the dates and the clock, and sorts each group.
func (g *grid) settleTimes(c *timeColumn) error {
	if err := g.settleOrder(c); err != nil {
		return err
	}
	if c.forms[counter] {
		g.rescaleEpochs()
	}
	// A spreadsheet that converts only the dates it can read also swaps their day and month.
	forms := 0
	for _, seen := range c.forms {
		forms += oneIf(seen)
	}
	if row := g.firstOutOfOrder(g.walls); row >= 0 && (forms > 1 || c.forms[shortMonth]) {
		return linef(g.lines[row], "the dates are out of order and not all written in full and alike, so some may be misread; write them as 2020-03-16")
	}
	g.clock = Local
	if c.zonedAt > 0 {
		g.clock = UTC
	}
	g.sortGroups()
	if g.prices {
		g.dropLiveQuotes()
	}
	if g.atMidnight() || g.prices && !c.forms[counter] && g.daily() {
		g.clock = Dates
		g.sortGroups() // dates as written may run otherwise than their instants
	}
	if g.clock == UTC && c.nakedAt > 0 {
		return linef(c.nakedAt, "the time has no zone, but the one on line %d has; write all times alike", c.zonedAt)
	}
	return g.checkEpochs(c)
}

func (g *grid) sortGroups() {
	byTime := func(a, b int32) int { return cmp.Or(cmp.Compare(g.time(a), g.time(b)), int(a-b)) }
	for _, rows := range g.groups {
		slices.SortFunc(rows, byTime)
	}
}

func (g *grid) atMidnight() bool {
	return all(g.groups, func(rows []int32) bool {
		return all(rows, func(row int32) bool { return g.walls[row]%microsPerDay == 0 })
	})
}

// daily reports whether no key has two times on one date, or close together around a midnight.
func (g *grid) daily() bool {
	for _, rows := range g.groups {
		for i := 1; i < len(rows); i++ {
			a, b := g.walls[rows[i-1]], g.walls[rows[i]]
			if g.time(rows[i-1]) != g.time(rows[i]) && (startOfDay(a) == startOfDay(b) || b-a < microsPerDay/2 && b > a) {
				return false
			}
		}
	}
	return len(g.walls) > len(g.groups)
}

// dropLiveQuotes drops the price at the moment of download, which some vendors
// put after a day's midnight bar.
func (g *grid) dropLiveQuotes() {
	const leastBars = 10
	for i, rows := range g.groups {
		n := len(rows) - 1
		if n >= leastBars && g.walls[rows[n]] != g.walls[rows[n-1]] && startOfDay(g.walls[rows[n]]) == g.walls[rows[n-1]] &&
			all(rows[:n], func(row int32) bool { return g.walls[row]%microsPerDay == 0 }) {
			g.source.drop(dropLive, int(g.lines[rows[n]]), 1)
			g.groups[i] = rows[:n]
		}
	}
}

// rescaleEpochs mends recent epochs in a unit a thousand times the column's, as in
// Binance's files across 2025. They land in early 1970, with nothing for decades after.
func (g *grid) rescaleEpochs() {
	recent := func(wall int64) bool { return isRecent(float64(wall)) }
	if !slices.ContainsFunc(g.walls, recent) || !all(g.walls, func(wall int64) bool { return recent(wall) || isRecent(1000*float64(wall)) }) {
		return
	}
	for row, wall := range g.walls {
		if !recent(wall) {
			g.walls[row] *= 1000
		}
	}
}

// checkEpochs finds other mixtures of units.
func (g *grid) checkEpochs(c *timeColumn) error {
	const decades = 20 * 365 * float64(microsPerDay)
	for _, rows := range g.groups {
		for i := 1; c.forms[counter] && i < len(rows); i++ {
			if float64(g.walls[rows[i]])-float64(g.walls[rows[i-1]]) > decades {
				return linef(g.lines[rows[i-1]], "the time is decades before the one on line %d; the column seems to mix units, so write all as %s", g.lines[rows[i]], c.name)
			}
		}
	}
	return nil
}

// datedByUTC reports whether bars are daily and their dates in UTC are their
// trading days. A market far to the east would show Mondays on Sundays.
func (g *grid) datedByUTC() bool {
	return g.daily() && all(g.walls, func(t int64) bool { return fromMicros(t).Weekday() != time.Sunday })
}

// stampedOnTheEve recognises daily bars dated by a start on the day before, as those
// of currencies are at 22:00. Beside other assets they would show tomorrow's close.
func (g *grid) stampedOnTheEve() bool {
	const leastBars = 10
	var byWeekday [7]int
	for _, wall := range g.walls {
		t := fromMicros(wall)
		if g.clock != Dates || t.Hour() < 12 {
			return false
		}
		byWeekday[t.Weekday()]++
	}
	return len(g.walls) >= leastBars && byWeekday[time.Sunday] > 0 && byWeekday[time.Friday] == 0
}
