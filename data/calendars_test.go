package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/drl-trade/drl-trade/data"
)

// table writes a header, and under it a row for each time and bar of a seeded walk.
func table(header string, times []time.Time, row func(i int, day string, b bar) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i, b := range walk(rand.New(rand.NewPCG(3, 4)), 500, len(times)) {
		if line := row(i, times[i].Format(time.DateOnly), b); line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

func closesOn(times []time.Time) string {
	return table("time,close", times, func(i int, _ string, b bar) string { return fmt.Sprint(times[i].Format(time.DateTime), ",", b.close) })
}

func spaced(start time.Time, step time.Duration, n int) []time.Time {
	times := make([]time.Time, n)
	for i := range times {
		times[i] = start.Add(time.Duration(i) * step)
	}
	return times
}

func wantTimes(t *testing.T, p *data.Prices, want []time.Time) {
	t.Helper()
	if !slices.EqualFunc(p.Times, want, time.Time.Equal) {
		t.Errorf("got %s, want %d bars from %v to %v", p.Summary(), len(want), want[0], want[len(want)-1])
	}
}

const oneDay, oneWeek = 24 * time.Hour, 7 * 24 * time.Hour

func localMidnight(t *testing.T, day time.Time, zone string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, location).UTC()
}

func TestDailyBarsInDifferentZonesShareTheirDates(t *testing.T) {
	days := weekdays(date(2021, 1, 4), 260)
	spellings := []func(time.Time) string{
		func(t time.Time) string { return t.Format(time.DateTime) },
		func(t time.Time) string { return t.Format(time.RFC3339) },
		func(t time.Time) string { return fmt.Sprint(t.Unix()) },
	}
	layouts := map[string]string{"time,AAA,BBB": "%[1]s,%[3]v,\n%[2]s,,%[3]v", "time,ticker,close": "%[1]s,AAA,%[3]v\n%[2]s,BBB,%[3]v"}
	for _, zones := range [][2]string{
		{"UTC", "America/New_York"}, {"Europe/London", "America/New_York"}, {"Asia/Tokyo", "America/Chicago"},
		{"Europe/Berlin", "Europe/London"}, {"Pacific/Auckland", "UTC"},
	} {
		for _, spell := range spellings {
			for header, layout := range layouts {
				p := mustRead(t, table(header, days, func(i int, _ string, b bar) string {
					return fmt.Sprintf(layout, spell(localMidnight(t, days[i], zones[0])), spell(localMidnight(t, days[i], zones[1])), b.close)
				}), data.Options{})
				wantTimes(t, p, days)
				if !slices.Equal(p.Assets[0].Close, p.Assets[1].Close) {
					t.Errorf("%v, %s: one series is read as two", zones, header)
				}
			}
		}
	}
}

func TestSummerTimeMovesNoDate(t *testing.T) {
	for _, days := range [][]time.Time{weekdays(date(2021, 1, 4), 260), spaced(date(2021, 1, 4), oneDay, 365)} {
		var stamps []time.Time
		for _, day := range days {
			stamps = append(stamps, localMidnight(t, day, "Europe/London"))
		}
		wantTimes(t, mustRead(t, closesOn(stamps), data.Options{}), days)
	}
}

func TestOnlyTheLatestBarLengthIsKept(t *testing.T) {
	start := date(2021, 1, 8)
	for extra := range 12 { // wherever the change falls among the stretches
		daily := weekdays(start, 300+extra)
		for _, c := range [][2][]time.Time{
			{spaced(start.Add(-300*oneWeek), oneWeek, 300), daily},
			{spaced(start.Add(-20*30*oneDay), 30*oneDay, 20), daily},
			{weekdays(start.Add(-20*oneWeek), 100), spaced(start, oneWeek, 260+extra)},
			{spaced(start.Add(-200*time.Hour), time.Hour, 200), spaced(start, 5*time.Minute, 300+extra)},
		} {
			p := mustRead(t, closesOn(slices.Concat(c[0], c[1])), data.Options{})
			wantTimes(t, p, c[1])
			wantAmong(t, p.Notes, fmt.Sprintf("dropped %d rows, the first on line 2: a bar of another length", len(c[0])))
		}
	}
}

func TestAShortEndOfOtherBarsIsRefused(t *testing.T) {
	daily := weekdays(date(2021, 1, 4), 300)
	last := daily[len(daily)-1]
	for name, step := range map[string]time.Duration{"weekly": oneWeek, "5-minute": 5 * time.Minute} {
		text := closesOn(slices.Concat(daily, spaced(last.Add(step), step, 30)))
		_, err := read(text, data.Options{})
		wantError(t, err, "line 301", "daily bars up to 2022-02-25", name+" bars after it", "--to 2022-02-25")
	}
}

func TestThinTradingIsNoChangeOfLength(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 5))
		for _, times := range [][]time.Time{weekdays(date(2010, 1, 4), 1500), spaced(date(2021, 1, 4), time.Minute, 1500)} {
			traded := slices.Concat(slices.DeleteFunc(slices.Clone(times[:1000]), func(time.Time) bool { return rng.Float64() < 0.6 }), times[1100:])
			wantTimes(t, mustRead(t, closesOn(traded), data.Options{}), traded)
		}
	}
}

func TestAMonthlyColumnAmongDailyOnesIsRefused(t *testing.T) {
	days := weekdays(date(2021, 1, 4), 300)
	text := table("date,AAA,FUND", days, func(i int, day string, b bar) string {
		if i > 0 && days[i].Month() == days[i-1].Month() {
			return fmt.Sprint(day, ",", b.close, ",")
		}
		return fmt.Sprint(day, ",", b.close, ",", b.open/7)
	})
	_, err := read(text, data.Options{})
	wantError(t, err, "AAA has daily bars and FUND has monthly bars", "--asset")
	wantTimes(t, mustRead(t, text, data.Options{Assets: []string{"AAA"}}), days)
}

func TestALiveRowAfterLongerBarsIsDropped(t *testing.T) {
	weeks := spaced(date(2013, 1, 7), oneWeek, 60)
	var months []time.Time
	for i := range 60 {
		months = append(months, date(2013, time.Month(1+i), 1))
	}
	for _, c := range []struct {
		bars  []time.Time
		after time.Duration
	}{{weeks, oneDay}, {weeks, 4*oneDay + 16*time.Hour}, {weeks, 6 * oneDay}, {months, 9 * oneDay}, {months, 30 * oneDay}} {
		p := mustRead(t, closesOn(append(slices.Clone(c.bars), c.bars[59].Add(c.after))), data.Options{})
		wantTimes(t, p, c.bars)
		wantAmong(t, p.Notes, "line 62: a live quote")
	}
	goodFriday := append(spaced(date(2020, 1, 3), oneWeek, 14), date(2020, 4, 9))
	wantTimes(t, mustRead(t, closesOn(goodFriday), data.Options{}), goodFriday)
}

func TestMidnightSnapshotsCloseTheDayBefore(t *testing.T) {
	days := spaced(date(2021, 1, 4), oneDay, 30)
	paths := files(t, "plain.csv", closesOn(days), "coin.csv", table("snapped_at,price,market_cap,total_volume", days, func(i int, _ string, b bar) string {
		return fmt.Sprint(days[i].Add(oneDay).Format(time.DateTime), " UTC,", b.close, ",1000,", b.volume)
	}))
	p, err := data.Load(paths, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantTimes(t, p, days)
	if !slices.Equal(p.Assets[0].Close, p.Assets[1].Close) {
		t.Errorf("one series is read as two: %s", show(p))
	}
}

func TestATableIsNotKnownAtTheMidnightThatBeginsItsDay(t *testing.T) {
	p := mustRead(t, "snapped_at,price,market_cap,total_volume\n2021-03-15 00:00:00 UTC,10,1000,5\n2021-03-16 00:00:00 UTC,11,1100,6\n2021-03-17 00:00:00 UTC,12,1200,7\n", data.Options{})
	for _, clock := range []string{"", " 16:00"} {
		series := mustTable(t, "time,x\n2021-03-15"+clock+",1\n2021-03-16"+clock+",2\n").Series[0]
		known, err := series.AsOf(p, 0)
		match, errExact := series.Exact(p)
		if got := fmt.Sprint(known, err, match.Values, errExact); got != "[NaN 1 2] <nil> [NaN 1 2] <nil>" {
			t.Errorf("%q: %s", clock, got)
		}
	}
}

// withRepeats writes bars whose opens copy the close before where repeats says so.
func withRepeats(name string, times []time.Time, repeats func(i int) bool) string {
	before := 500.0
	return table("time,ticker,open,high,low,close", times, func(i int, _ string, b bar) string {
		if b.open = math.Round(before * 1.004); repeats(i) {
			b.open = before
		}
		before = b.close
		return fmt.Sprintf("%s,%s,%v,%v,%v,%v", times[i].Format(time.DateTime), name, b.open, max(b.open, b.high), min(b.open, b.low), b.close)
	})
}

func countMissing(values []float64) int {
	return len(values) - len(slices.DeleteFunc(slices.Clone(values), math.IsNaN))
}

func TestOpensThatRepeatTheCloseBefore(t *testing.T) {
	days, always := weekdays(date(2021, 1, 4), 200), func(int) bool { return true }
	hours := sessions(days[:30], 9*time.Hour, time.Hour, 7)
	for _, c := range []struct {
		name    string
		times   []time.Time
		repeats func(int) bool
		missing int
	}{
		{"INDEX", days, always, 197}, // the first has no close before it, and two may be chance
		{"WEEKLY", spaced(days[0], oneWeek, 200), always, 197},
		{"MENDED", days, func(i int) bool { return i < 100 }, 97},
		{"CHANCE", days, func(i int) bool { return i%7 == 6 }, 0},
		{"HOURLY", hours, always, 27}, // only those after a night
		{"COIN", spaced(days[0], oneDay, 200), always, 0},
		{"HOURLYCOIN", spaced(days[0], time.Hour, 400), always, 0},
		{"EURUSD=X", days, always, 0},
		{"CABLE", days, func(i int) bool { return i > 20 && i%5 != 0 }, 0}, // it gaps on Mondays
	} {
		a := mustRead(t, withRepeats(c.name, c.times, c.repeats), data.Options{}).Assets[0]
		if got := countMissing(a.Open); got != c.missing || countMissing(a.High)+countMissing(a.Low) > 0 || a.High == nil {
			t.Errorf("%s: %d opens are missing, want %d, and every range kept", c.name, got, c.missing)
		}
	}
}

func TestLaterRowsChangeNoOpen(t *testing.T) {
	rng, days := rand.New(rand.NewPCG(6, 7)), weekdays(date(2021, 1, 4), 200)
	text := withRepeats("AAA", days, func(i int) bool { return rng.Float64() < float64(i%100)/100 })
	whole := mustRead(t, text, data.Options{}).Assets[0].Open
	if countMissing(whole) == 0 {
		t.Fatal("no open is dropped")
	}
	for n := 10; n < len(days); n += 3 {
		if part := mustRead(t, text, data.Options{To: days[n-1].Format(time.DateOnly)}).Assets[0].Open; slices.Compare(part, whole[:n]) != 0 {
			t.Fatalf("the first %d opens depend on later rows", n)
		}
	}
}
