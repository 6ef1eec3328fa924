package data

import "time"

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

// Format writes t as 2020-03-16 for Dates and as in RFC 3339 otherwise. Local
// times go without the Z, which would claim a zone that nobody stated.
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
