package data

import (
	"strings"
	"time"
)

// Clock says what the times of a calendar mean.
type Clock int

const (
	// Dates are calendar dates as the file wrote them, held as midnight UTC.
	Dates Clock = iota
	// UTC times are instants: the file had epochs or offsets.
	UTC
	// Local times are times of day in a zone that the file did not name, held as if it were UTC.
	Local
)

// unknownOffset is how RFC 3339 declines to name a zone.
const unknownOffset = "-00:00"

// Stamp writes t for results: as 2020-03-16 for Dates, and in RFC 3339 otherwise.
// Local times get the offset -00:00, and are read back as Local.
func (c Clock) Stamp(t time.Time) string {
	if c == Local {
		return c.Format(t) + unknownOffset
	}
	return c.Format(t)
}

// Format writes t for messages, and to show how a file was read. It is
// [Clock.Stamp], but that Local times go without an offset, as the file has them.
func (c Clock) Format(t time.Time) string {
	switch c {
	case Dates:
		return t.Format(time.DateOnly)
	case Local:
		return t.Format("2006-01-02T15:04:05.999999999")
	}
	return t.UTC().Format(time.RFC3339Nano)
}

const day = 24 * time.Hour

// midnight returns the start, in zone, of the date that t shows.
func midnight(t time.Time, zone *time.Location) time.Time {
	y, m, d := t.Date()
	return time.Date(y, m, d, 0, 0, 0, 0, zone)
}

// FormatBar writes the time of a bar.
func (p *Prices) FormatBar(bar int) string { return p.Clock.Format(p.Times[bar]) }

// FormatTime writes a time as [ParseTime] reads it, and the zero time as nothing.
func FormatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return strings.TrimSuffix(UTC.Format(t), "T00:00:00Z")
}
