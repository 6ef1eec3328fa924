package data

import (
	"io"
	"math"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
)

// Options settle what a file cannot, and choose a part of it. Errors name each by its flag.
type Options struct {
	Assets      []string  // --asset: which assets, in this order; all if empty
	To          string    // --to: the last bar used; a bare date includes its whole day
	DateFormat  string    // --date-format: dmy, mdy, ymd, or a pattern such as DD/MM/YYYY
	PriceColumn string    // --price-column: its name, or its number from 1
	Decimal     string    // --decimal: point or comma
	Encoding    string    // --encoding: such as gbk, for a file that is not UTF-8, UTF-16 or Western
	Splits      []string  // --split: [ASSET@]DATE=RATIO, such as 2003-02-18=2; a ratio of 1 says that the move was real
	Drops       []string  // --drop: [ASSET@]DATE or [ASSET@]DATE..DATE, the bars to leave out
	Remembered  []Answer  // from Prices.Answers of an earlier download; each applies only if its fault is still there
	Features    []string  // --features: further columns to read into Asset.Features
	Stdin       io.Reader // read for the path "-"; os.Stdin if nil
}

// settings are Options that have been checked.
type settings struct {
	Options
	end      int64 // the first time past To
	order    order
	decimal  mark
	requests []request
}

func (o Options) check() (settings, error) {
	s := settings{Options: o, end: math.MaxInt64}
	var err error
	if s.order, err = parseOrder(o.DateFormat); err != nil {
		return s, err
	}
	switch strings.ToLower(o.Decimal) {
	case "":
	case "point", "dot", ".":
		s.decimal = decimalPoint
	case "comma", ",":
		s.decimal = decimalComma
	default:
		return s, Usagef("--decimal %s is not understood; use point or comma", quoted(o.Decimal))
	}
	if e, _ := charset.Lookup(o.Encoding); e == nil && o.Encoding != "" {
		return s, Usagef("--encoding %s is not known; use a name such as utf-8, gbk, shift_jis or windows-1251", quoted(o.Encoding))
	}
	if o.To != "" {
		_, end, err := parsePeriod(o.To)
		if err != nil {
			return s, Usagef("--to: %v", err)
		}
		s.end = end.UnixMicro()
	}
	s.requests, err = parseRequests(o.Drops, o.Splits)
	return s, err
}

// ParseTime reads a time that has one reading only, such as 2020-03-16,
// 16 Mar 2020 or 2020-03-16T09:30:00Z. A month or a year stands for its start.
// Its error is a *UsageError.
func ParseTime(text string) (time.Time, error) {
	start, _, err := parsePeriod(text)
	return start, err
}

// parsePeriod returns the start of the year, month, day or instant that text names, and its end.
func parsePeriod(text string) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	s, ok := parseStamp(text)
	if !ok {
		s, ok = parseYear(text)
	}
	var starts []int64
	if micros, exists := wall(s.date[0], s.date[1], s.date[2]); exists && s.form != shortMonth {
		starts = append(starts, micros)
	}
	for _, o := range s.form.orders() {
		if micros, exists := o.wall(s.date); exists && (len(starts) == 0 || micros != starts[0]) {
			starts = append(starts, micros)
		}
	}
	switch {
	case !ok || len(starts) == 0:
		return start, end, Usagef("%s is not a date such as 2020-03-16", quoted(text))
	case len(starts) > 1:
		return start, end, Usagef("%s could be %s or %s; write it like one of those", quoted(text), Dates.Format(fromMicros(starts[0])), Dates.Format(fromMicros(starts[1])))
	}
	start = fromMicros(starts[0]).Add(s.clock - s.offset)
	switch {
	case s.timed:
		end = start.Add(time.Microsecond)
	case s.form.months() > 0:
		end = start.AddDate(0, s.form.months(), 0)
	default:
		end = start.Add(day)
	}
	return start, end, nil
}
