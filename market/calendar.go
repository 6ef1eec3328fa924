package market

import (
	"fmt"
	"math"
	"time"
)

// Calendar is a period at whose first bar a book is rebalanced. The zero value is none.
type Calendar string

// The calendars. A week starts on Monday.
const (
	Weekly    Calendar = "weekly"
	Monthly   Calendar = "monthly"
	Quarterly Calendar = "quarterly"
	Yearly    Calendar = "yearly"
)

// PerYear is the number of periods in a year, and 0 for what is no calendar.
func (c Calendar) PerYear() float64 {
	return map[Calendar]float64{Weekly: 365.25 / 7, Monthly: 12, Quarterly: 4, Yearly: 1}[c]
}

// Next is the start of the period after the one that holds a time.
func (c Calendar) Next(t time.Time) time.Time {
	year, month, day := t.Date()
	if c == Weekly {
		return time.Date(year, month, day+7-(int(t.Weekday())+6)%7, 0, 0, 0, 0, t.Location())
	}
	months := time.Month(12 / c.PerYear())
	return time.Date(year, month+months-(month-1)%months, 1, 0, 0, 0, 0, t.Location())
}

// Cadence says how often decisions are made: by a Calendar or, without one, every so many Bars.
type Cadence struct {
	Bars     int
	Calendar Calendar
}

// EveryBar reports whether no bar goes without a decision.
func (c Cadence) EveryBar() bool { return c.Calendar == "" && c.Bars <= 1 }

// Between is the usual number of bars from one decision to the next.
func (c Cadence) Between(barsPerYear float64) float64 {
	if c.Calendar == "" {
		return float64(max(1, c.Bars))
	}
	return max(1, barsPerYear/c.Calendar.PerYear())
}

// longestStand bounds the work of looking ahead. No forecast changes much beyond it.
const longestStand = 1000

// Stands is [Cadence.Between] in whole bars, for a forecast.
func (c Cadence) Stands(barsPerYear float64) int {
	return int(math.Round(min(c.Between(barsPerYear), longestStand)))
}

// String says when decisions fall, to follow "a decision".
func (c Cadence) String() string {
	if c.Calendar == "" {
		return fmt.Sprintf("every %d bars", c.Bars)
	}
	return "on the first bar of each " + string(c.Calendar[:len(c.Calendar)-len("ly")])
}
