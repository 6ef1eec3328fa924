package data

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// notation is a way of writing times. A column has one.
type notation struct {
	name  string // empty for spelled dates, which their form describes
	parse func(cell string) (stamp, bool)
	// evident says that other numbers rarely look like it, so the column needs no header.
	evident bool
}

var (
	spelled     = notation{parse: parseStamp, evident: true}
	packed      = notation{name: "YYYYMMDDhhmmss", parse: parsePacked, evident: true}
	packedShort = notation{name: "six digits", parse: parseSixDigits}
	packedLast  = notation{name: "eight digits, year last", parse: parseYearLast}
	yearMonths  = notation{name: "YYYYMM", parse: parseYearMonth}
	years       = notation{name: "years", parse: parseYear}
	serials     = notation{name: "spreadsheet serial numbers", parse: parseSerial}
)

// leastEpoch is the size from which a number is likelier a time than a price.
const leastEpoch = 1e8

// notationOf returns the notation that most of a column's cells follow.
func notationOf(cells []string) (notation, bool) {
	for _, n := range []notation{spelled, packed, years, serials, yearMonths, packedShort, packedLast} {
		if n.fits(cells) {
			return n, true
		}
	}
	var sizes []float64
	for _, cell := range cells {
		if whole, _, ok := parseCount(cell); ok {
			sizes = append(sizes, math.Abs(float64(whole)))
		}
	}
	const year1971, year2100 = 3e7, 4.1e9 // roughly, in seconds
	if len(sizes) == 0 || slices.Max(sizes) < year1971 {
		return notation{}, false
	}
	unit, names := time.Second, []string{"seconds", "milliseconds", "microseconds", "nanoseconds"}
	for unit > 1 && slices.Max(sizes)*unit.Seconds() > year2100 {
		unit, names = unit/1000, names[1:]
	}
	n := notation{name: "epoch " + names[0], parse: epochs(unit), evident: slices.Min(sizes) >= leastEpoch}
	return n, n.fits(cells)
}

// fits allows for a few bad cells, which the scan then reports by line.
func (n notation) fits(cells []string) bool {
	misses := 0
	for _, cell := range cells {
		if _, ok := n.parse(cell); !ok {
			if misses++; 2*misses > len(cells) || n.name != "" && misses > 1+len(cells)/10 {
				return false
			}
		}
	}
	return misses < len(cells)
}

// parseCount reads a number of days or seconds, with its fraction in billionths.
func parseCount(cell string) (whole int64, fraction time.Duration, ok bool) {
	digits, decimals := cell, ""
	if at := strings.IndexAny(cell, ".,"); at >= 0 {
		digits, decimals = cell[:at], cell[at+1:]
		if !allDigits(decimals) {
			return 0, 0, false
		}
		if fraction = billionths(decimals); strings.HasPrefix(digits, "-") {
			fraction = -fraction
		}
	}
	whole, err := strconv.ParseInt(digits, 10, 64)
	return whole, fraction, err == nil
}

func counterStamp(t time.Time, zoned bool) (stamp, bool) {
	y, m, d := t.Date()
	s := stamp{form: counter, date: [3]int{y, int(m), d}, clock: t.Sub(midnight(t, time.UTC)), timed: true, zoned: zoned}
	return s, y >= firstYear && y <= lastYear
}

// isRecent reports whether microseconds since 1970 fall from 2001 to 2099.
func isRecent(micros float64) bool { return micros >= 1e15 && micros < 4.1e15 }

func epochs(unit time.Duration) func(string) (stamp, bool) {
	return func(cell string) (stamp, bool) {
		whole, fraction, ok := parseCount(cell)
		unit := unit
		if finer := unit / 1000; finer > 0 && isRecent(float64(whole)*float64(finer)/1000) { // Binance went from milliseconds to microseconds
			unit = finer
		}
		if !ok || math.Abs(float64(whole)*float64(unit)) > 9e18 {
			return stamp{}, false
		}
		// Fractions come from floats, whose digits past the microsecond are noise.
		part := (fraction / (time.Second / unit)).Round(time.Microsecond)
		return counterStamp(time.Unix(0, whole*int64(unit)).Add(part).UTC(), true)
	}
}

// parseSerial reads a spreadsheet's count of days, from 1927 to 2118.
func parseSerial(cell string) (stamp, bool) {
	days, fraction, ok := parseCount(cell)
	if !ok || days < 10_000 || days >= 80_000 {
		return stamp{}, false
	}
	t := time.Date(1899, 12, 30+int(days), 0, 0, 0, 0, time.UTC)
	return counterStamp(t.Add((fraction * 86400).Round(time.Second)), false)
}

func parsePacked(cell string) (stamp, bool) {
	cell = strings.TrimSuffix(cell, ".0")
	if len(cell) < 8 || !allDigits(cell) || cell < "19" || cell >= "21" {
		return stamp{}, false
	}
	s, ok := parseStamp(cell[:8] + " " + cell[8:])
	return s, ok && s.exists()
}

// parseUnmarked reads 160320 or 16032020, as if it had its marks.
func parseUnmarked(cell string, digits int) (stamp, bool) {
	if len(cell) != digits || !allDigits(cell) {
		return stamp{}, false
	}
	return parseStamp(cell[:2] + "-" + cell[2:4] + "-" + cell[4:])
}

func parseSixDigits(cell string) (stamp, bool) { return parseUnmarked(cell, 6) }

func parseYearLast(cell string) (stamp, bool) {
	if len(cell) == 7 {
		cell = "0" + cell // a spreadsheet took it for a number
	}
	return parseUnmarked(cell, 8)
}

// parseYearMonth reads 202003 or 2020.03, which a spreadsheet cuts to 2020.1 in October.
func parseYearMonth(cell string) (stamp, bool) {
	if len(cell) == 6 && cell[4] == '.' {
		cell += "0"
	}
	cell = strings.Replace(cell, ".", "", 1)
	if len(cell) != 6 || !allDigits(cell) || cell >= "21" {
		return stamp{}, false
	}
	return parseStamp(cell[:4] + "-" + cell[4:])
}

func parseYear(cell string) (stamp, bool) {
	y, err := strconv.Atoi(cell)
	return stamp{form: yearOnly, date: [3]int{y, 1, 1}}, err == nil && y >= firstYear && y <= lastBareYear
}
