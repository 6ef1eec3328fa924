package data

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	week    = 7 * day
	year    = 365*day + day/4
	quarter = year / 4
	month   = year / 12

	tradingDays = 252
	// windows is how many stretches of a calendar are looked at, however long it is.
	windows = 9
)

// BarLength returns the typical time from one bar to the next: 24 hours for
// daily bars, and a twelfth of a year for monthly ones. It is 0 without two bars.
func (p *Prices) BarLength() time.Duration {
	return barLength(p.Len(), func(i int) time.Time { return p.Times[i] })
}

func barLength(bars int, at func(int) time.Time) time.Duration {
	if bars < 2 {
		return 0
	}
	const run = 20
	steps := make([]time.Duration, 0, windows*run)
	length := min(run, bars-1)
	for w := range windows {
		start := w * (bars - 1 - length) / (windows - 1)
		for i := start; i < start+length; i++ {
			steps = append(steps, at(i+1).Sub(at(i)))
		}
	}
	slices.Sort(steps)
	step := steps[(len(steps)-1)/3] // nights and weekends lengthen up to half of the steps
	for _, usual := range []time.Duration{day, week, month, quarter, year} {
		if math.Abs(float64(step)/float64(usual)-1) < 0.1 {
			return usual
		}
	}
	return step
}

// BarsPerYear returns how many bars a year holds, going by the times in p
// alone. It snaps to the usual calendars, such as 252, 365, 52 and 12, so that
// a first part of the bars gives the same answer as the whole. For that, the
// part of an intraday calendar must span a weekend.
func (p *Prices) BarsPerYear() float64 {
	length := p.BarLength()
	switch {
	case length == 0:
		return tradingDays
	case length < day:
		return p.intradayBarsPerYear(length)
	}
	const run = 60
	steps := min(run, p.Len()-1)
	var spans [windows]float64
	for w := range spans {
		start := w * (p.Len() - 1 - steps) / (windows - 1)
		spans[w] = p.Times[start+steps].Sub(p.Times[start]).Hours()
	}
	slices.Sort(spans[:])
	rate := float64(steps) * year.Hours() / spans[windows/2]
	// A few weekdays may span no weekend, and so come at the rate of every day.
	if few := steps < run; length == day && (rate > 200 || few) && (rate < 285 || few && !p.tradesOnSaturdays()) {
		return tradingDays
	}
	for _, usual := range []float64{365, 312, 52, 26, 12, 4, 2, 1} {
		if math.Abs(rate/usual-1) < 0.09 {
			return usual
		}
	}
	return rate
}

// intradayBarsPerYear multiplies the bars of a full day by the days of a year.
func (p *Prices) intradayBarsPerYear(length time.Duration) float64 {
	roundTheClock := float64(day) / float64(length)
	starts := p.Search(p.Times[p.Len()-1].Add(length - day + 1))
	if starts == 0 {
		return 365 * roundTheClock
	}
	var counts [4 * windows]int
	for w := range counts {
		start := w * (starts - 1) / (len(counts) - 1)
		counts[w] = p.Search(p.Times[start].Add(day)) - start
	}
	slices.Sort(counts[:])
	perDay := float64(counts[len(counts)*3/4]) // a day before a weekend or a holiday counts fewer
	if math.Abs(perDay/roundTheClock-1) < 0.03 {
		perDay = roundTheClock
	}
	seenWeekend := !p.nextSaturday(0).After(p.Times[p.Len()-1])
	if p.tradesOnSaturdays() || !seenWeekend && perDay == roundTheClock {
		return 365 * perDay
	}
	return tradingDays * perDay
}

// nextSaturday returns the first Saturday from a bar on, at a time when every
// market that closes for the weekend has closed.
func (p *Prices) nextSaturday(bar int) time.Time {
	t := p.Times[bar]
	saturday := midnight(t, time.UTC).AddDate(0, 0, int(time.Saturday-t.Weekday()))
	if p.Clock == Dates {
		return saturday
	}
	return saturday.Add(8 * time.Hour)
}

// tradesOnSaturdays reports whether most of the Saturdays looked at have a bar.
func (p *Prices) tradesOnSaturdays() bool {
	open, closed := 0, 0
	for w := range windows {
		from := p.nextSaturday(w * (p.Len() - 1) / windows)
		if i := p.Search(from); i < p.Len() {
			traded := p.Times[i].Before(midnight(from, time.UTC).Add(day))
			open, closed = open+oneIf(traded), closed+oneIf(!traded)
		}
	}
	return open > closed
}

// BarName names a bar length, as in "daily" or "15-minute".
func BarName(length time.Duration) string {
	names := map[time.Duration]string{0: "single", time.Hour: "hourly", day: "daily", week: "weekly", month: "monthly", quarter: "quarterly", year: "yearly"}
	switch {
	case names[length] != "":
		return names[length]
	case length > day:
		return fmt.Sprintf("%d-day", length.Round(day)/day)
	case length%time.Hour == 0:
		return fmt.Sprintf("%d-hour", length/time.Hour)
	case length%time.Minute == 0:
		return fmt.Sprintf("%d-minute", length/time.Minute)
	}
	return fmt.Sprintf("%.4g-second", length.Seconds())
}
