// Package dates reads the time in one cell, and knows clocks and bar lengths. What only
// a whole column shows, such as the order of day and month, is left to table.
package dates

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
)

// Form is the shape of a written date.
type Form uint8

// The forms.
const (
	YearFirst   Form = iota // 2020-03-16
	MonthNamed              // 16 Mar 2020
	MonthOnly               // 2020-03
	ShortMonth              // Mar-20
	QuarterOnly             // 2020-Q1
	yearOnly                // 2020
	Counter                 // an epoch or a spreadsheet's serial number
	Unordered               // 03/04/2020
	ShortYear               // 03/04/20
	ShortNamed              // 03-Apr-20
)

// Months returns how many months a date of this form stands for, or 0 if it names a day.
func (f Form) Months() int {
	return [ShortNamed + 1]int{MonthOnly: 1, ShortMonth: 1, QuarterOnly: 3, yearOnly: 12}[f]
}

// Stamp is a time as a cell spells it.
type Stamp struct {
	Form   Form
	Date   [3]int        // year, month and day; from the unordered form on, as written
	Clock  time.Duration // since midnight
	Offset time.Duration // east of UTC
	Timed  bool
	Zoned  bool
}

const (
	firstYear, lastYear = 1600, 9999 // long simulations run far ahead
	lastBareYear        = 2200       // in a date that could also be a number
)

// Wall returns a date's midnight in microseconds since 1970, if there is such a date.
func Wall(y, m, d int) (int64, bool) {
	if y < firstYear || y > lastYear || m < 1 || m > 12 || d < 1 {
		return 0, false
	}
	t := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	return t.UnixMicro(), d <= 28 || d <= 31 && t.Day() == d
}

// ThisYear settles the century of short years.
var ThisYear = time.Now().Year()

// fullYear gives a year of two digits the century that keeps it out of the future.
func fullYear(y int) int {
	if y >= 100 {
		return y
	}
	return ThisYear + 1 - (ThisYear+1-y)%100
}

// Parse reads a date, with or without a time of day and a zone.
func Parse(text string) (Stamp, bool) {
	if s, ok := parseISO(text); ok {
		return s, true
	}
	p := stampParser{rest: text}
	if len(text) < 6 || len(text) > 100 || text[0] == '-' || !p.run() || !p.finishDate() {
		return parseQuarter(text)
	}
	return p.Stamp, true
}

var quarterPattern = regexp.MustCompile(`^(?:(\d{4})[-/ ]?[Qq]([1-4])|[Qq]([1-4])[-/ ](\d{4}))$`)

// parseQuarter reads 2020-Q1, 2020Q1 and Q1 2020.
func parseQuarter(text string) (Stamp, bool) {
	var parts []string
	if strings.ContainsAny(text, "Qq") {
		parts = quarterPattern.FindStringSubmatch(text)
	}
	if parts == nil {
		return Stamp{}, false
	}
	s, ok := parseYear(parts[1] + parts[4])
	s.Form, s.Date[1] = QuarterOnly, 3*int((parts[2] + parts[3])[0]-'0')-2
	return s, ok
}

// parseISO is a short cut for 2020-03-16, 2020-03-16 09:30:00 and
// 2020-03-16T09:30:00Z, in which most large files come.
func parseISO(text string) (s Stamp, ok bool) {
	const pattern = "0000-00-00T00:00:00Z"
	if len(text) != len(time.DateOnly) && len(text) != len(time.DateTime) && len(text) != len(pattern) {
		return s, false
	}
	var fields [7]int
	for i, field := 0, 0; i < len(text); i++ {
		switch c, want := text[i], pattern[i]; {
		case want == '0' && celltext.IsDigit(c):
			fields[field] = 10*fields[field] + int(c-'0')
		case c == want || want == 'T' && c == ' ':
			field++
		default:
			return s, false
		}
	}
	s.Date, s.Clock = [3]int(fields[:3]), time.Duration(3600*fields[3]+60*fields[4]+fields[5])*time.Second
	s.Timed, s.Zoned = len(text) > len(time.DateOnly), len(text) == len(pattern)
	return s, fields[0] >= firstYear && fields[0] <= lastYear && fields[3] < 24 && fields[4] < 60 && fields[5] < 60
}

// ParseClock reads a time of day that stands alone, such as 9:30 PM.
func ParseClock(text string) (Stamp, bool) {
	p := stampParser{rest: text}
	ok := len(text) <= 100 && p.run() && p.Timed && p.count == 0 && p.month == 0
	return p.Stamp, ok
}

func (s *Stamp) exists() bool {
	_, ok := Wall(s.Date[0], s.Date[1], s.Date[2])
	return ok
}

func (s *Stamp) someOrderFits() bool {
	return slices.ContainsFunc(s.Form.Orders(), func(o Order) bool { _, ok := o.Wall(s.Date); return ok })
}

// IsDate reports whether [Parse] reads a cell.
func IsDate(cell string) bool {
	_, ok := Parse(cell)
	return ok
}
