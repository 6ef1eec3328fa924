package data

import (
	"regexp"
	"strings"
	"time"
)

// form is the shape of a written date.
type form uint8

const (
	yearFirst   form = iota // 2020-03-16
	monthNamed              // 16 Mar 2020
	monthOnly               // 2020-03
	shortMonth              // Mar-20
	quarterOnly             // 2020-Q1
	yearOnly                // 2020
	counter                 // an epoch or a spreadsheet's serial number
	unordered               // 03/04/2020
	shortYear               // 03/04/20
	shortNamed              // 03-Apr-20
)

// months returns how many months a date of this form stands for, or 0 if it names a day.
func (f form) months() int {
	return [shortNamed + 1]int{monthOnly: 1, shortMonth: 1, quarterOnly: 3, yearOnly: 12}[f]
}

// stamp is a time as a cell spells it.
type stamp struct {
	form   form
	date   [3]int        // year, month and day; from the unordered form on, as written
	clock  time.Duration // since midnight
	offset time.Duration // east of UTC
	timed  bool
	zoned  bool
}

const (
	firstYear, lastYear = 1600, 9999 // long simulations run far ahead
	lastBareYear        = 2200       // in a date that could also be a number
)

// wall returns a date's midnight in microseconds since 1970, if there is such a date.
func wall(y, m, d int) (int64, bool) {
	if y < firstYear || y > lastYear || m < 1 || m > 12 || d < 1 {
		return 0, false
	}
	t := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	return t.UnixMicro(), d <= 28 || d <= 31 && t.Day() == d
}

var thisYear = time.Now().Year()

// fullYear gives a year of two digits the century that keeps it out of the future.
func fullYear(y int) int {
	if y >= 100 {
		return y
	}
	return thisYear + 1 - (thisYear+1-y)%100
}

// parseStamp reads a date, with or without a time of day and a zone.
func parseStamp(text string) (stamp, bool) {
	if s, ok := parseISO(text); ok {
		return s, true
	}
	p := stampParser{rest: text}
	if len(text) < 6 || len(text) > 100 || text[0] == '-' || !p.run() || !p.finishDate() {
		return parseQuarter(text)
	}
	return p.stamp, true
}

var quarterPattern = regexp.MustCompile(`^(?:(\d{4})[-/ ]?[Qq]([1-4])|[Qq]([1-4])[-/ ](\d{4}))$`)

// parseQuarter reads 2020-Q1, 2020Q1 and Q1 2020.
func parseQuarter(text string) (stamp, bool) {
	var parts []string
	if strings.ContainsAny(text, "Qq") {
		parts = quarterPattern.FindStringSubmatch(text)
	}
	if parts == nil {
		return stamp{}, false
	}
	s, ok := parseYear(parts[1] + parts[4])
	s.form, s.date[1] = quarterOnly, 3*int((parts[2] + parts[3])[0]-'0')-2
	return s, ok
}

// parseISO is a short cut for 2020-03-16, 2020-03-16 09:30:00 and
// 2020-03-16T09:30:00Z, in which most large files come.
func parseISO(text string) (s stamp, ok bool) {
	const pattern = "0000-00-00T00:00:00Z"
	if len(text) != len(time.DateOnly) && len(text) != len(time.DateTime) && len(text) != len(pattern) {
		return s, false
	}
	var fields [7]int
	for i, field := 0, 0; i < len(text); i++ {
		switch c, want := text[i], pattern[i]; {
		case want == '0' && isDigit(c):
			fields[field] = 10*fields[field] + int(c-'0')
		case c == want || want == 'T' && c == ' ':
			field++
		default:
			return s, false
		}
	}
	s.date, s.clock = [3]int(fields[:3]), time.Duration(3600*fields[3]+60*fields[4]+fields[5])*time.Second
	s.timed, s.zoned = len(text) > len(time.DateOnly), len(text) == len(pattern)
	return s, fields[0] >= firstYear && fields[0] <= lastYear && fields[3] < 24 && fields[4] < 60 && fields[5] < 60
}

// parseClock reads a time of day that stands alone, such as 9:30 PM.
func parseClock(text string) (stamp, bool) {
	p := stampParser{rest: text}
	ok := len(text) <= 100 && p.run() && p.timed && p.count == 0 && p.month == 0
	return p.stamp, ok
}

func (s *stamp) exists() bool {
	_, ok := wall(s.date[0], s.date[1], s.date[2])
	return ok
}

func (s *stamp) someOrderFits() bool {
	for _, o := range s.form.orders() {
		if _, ok := o.wall(s.date); ok {
			return true
		}
	}
	return false
}
