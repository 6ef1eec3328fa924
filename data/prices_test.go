package data_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
)

func mustNew(t testing.TB, times []time.Time, assets ...data.Asset) *data.Prices {
	t.Helper()
	if assets == nil {
		assets = []data.Asset{{Name: "A", Close: slices.Repeat([]float64{1}, len(times))}}
	}
	p, err := data.New(times, assets...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSliceHidesTheFuture(t *testing.T) {
	p := mustRead(t, history("Date,Open,Close,Volume", "ocv"), data.Options{Features: []string{"volume"}})
	view := p.Slice(2, 5)
	a := view.Assets[0]
	if got := []int{cap(view.Times), cap(a.Open), cap(a.Close), cap(a.Features[0].Values)}; !slices.Equal(got, []int{3, 3, 3, 3}) {
		t.Errorf("capacities %v", got)
	}
	if a.Close[0] != p.Assets[0].Close[2] || len(p.Assets[0].Features[0].Values) != p.Len() {
		t.Error("the view is off, or changed the whole")
	}
	if got := p.Search(date(2021, 3, 6)); got != 5 {
		t.Errorf("a Saturday is found at %d, want the Monday at 5", got)
	}
}

func TestNewValidates(t *testing.T) {
	days := weekdays(date(2021, 3, 15), 2)
	good := data.Asset{Name: "A", Close: []float64{1, 2}}
	for want, assets := range map[string][]data.Asset{
		"at least one": nil,
		"of its own":   {good, good},
		"printable":    {{Name: "\x1b[2J", Close: good.Close}},
		"1 closes":     {{Name: "A", Close: []float64{1}}},
		"infinite":     {{Name: "A", Close: []float64{1, math.Inf(1)}}},
		"missing":      {{Name: "A", Close: []float64{math.NaN(), math.NaN()}}},
	} {
		_, err := data.New(days, assets...)
		wantError(t, err, want)
	}
	_, err := data.New([]time.Time{days[1], days[0]}, good)
	wantError(t, err, "ascend")
}

func every(n int, next func(i int) time.Time) []time.Time {
	times := make([]time.Time, n)
	for i := range times {
		times[i] = next(i)
	}
	return times
}

// sessions puts bars of a length on each day, from a time of day on.
func sessions(days []time.Time, from, length time.Duration, bars int) []time.Time {
	return every(len(days)*bars, func(i int) time.Time { return days[i/bars].Add(from + time.Duration(i%bars)*length) })
}

func TestCalendars(t *testing.T) {
	start := date(2019, 1, 2)
	holiday := func(t time.Time) bool { return t.YearDay()%29 == 7 }
	stockDays := slices.DeleteFunc(weekdays(start, 900), holiday)
	allDays := every(900, func(i int) time.Time { return start.AddDate(0, 0, i) })
	for _, c := range []struct {
		name        string
		times       []time.Time
		barsPerYear float64
	}{
		{"daily", stockDays, 252},
		{"daily", weekdays(start, 900), 252},
		{"daily", slices.Concat(stockDays[:100], stockDays[400:]), 252},
		{"daily", allDays, 365},
		{"daily", slices.DeleteFunc(slices.Clone(allDays), func(t time.Time) bool { return t.Weekday() == time.Saturday }), 312},
		{"weekly", every(400, func(i int) time.Time { return start.AddDate(0, 0, 7*i) }), 52},
		{"monthly", every(400, func(i int) time.Time { return start.AddDate(0, i, 0) }), 12},
		{"15-minute", sessions(stockDays[:60], 14*time.Hour+30*time.Minute, 15*time.Minute, 26), 6552},
		{"4-hour", sessions(stockDays, 14*time.Hour, 4*time.Hour, 2), 504},
		{"hourly", sessions(weekdays(start, 60), -2*time.Hour, time.Hour, 24), 6048},
		{"hourly", sessions(allDays[:60], 0, time.Hour, 24), 8760},
		{"1-minute", sessions(allDays[:9], 0, time.Minute, 1440), 525600},
	} {
		p := mustNew(t, c.times)
		for bars := 250; bars <= p.Len(); bars += 37 {
			part := p.Slice(0, bars)
			if name, got := data.BarName(part.BarLength()), part.BarsPerYear(); name != c.name || got != c.barsPerYear {
				t.Errorf("first %d of %s bars: %s, %v a year, want %v", bars, c.name, name, got, c.barsPerYear)
				break
			}
		}
	}
}

func TestGaps(t *testing.T) {
	days := weekdays(date(2021, 3, 1), 40)
	lunch := func(t time.Time) bool { return t.Hour() == 12 }
	hours := slices.DeleteFunc(sessions(days, 9*time.Hour, time.Hour, 7), lunch)
	always := sessions(days[:1], 0, 24*time.Hour, 40)
	for want, times := range map[string][]time.Time{
		"":                     slices.Concat(days[:3], days[5:]), // a long weekend
		"03-03 00 to 03-15 00": slices.Concat(days[:3], days[10:]),
		"03-03 00 to 03-05 00": slices.Concat(always[:3], always[4:]),
		"03-01 10 to 03-01 14": slices.Concat(hours[:2], hours[4:]),
	} {
		got := ""
		for _, gap := range mustNew(t, times).Gaps() {
			got += gap.From.Format("01-02 15") + " to " + gap.To.Format("01-02 15")
		}
		if got != want {
			t.Errorf("gaps %q, want %q", got, want)
		}
	}
}

func TestOnlyLongGapsAreCautions(t *testing.T) {
	days := weekdays(date(2021, 3, 1), 80)
	got := mustNew(t, slices.Concat(days[:5], days[10:30], days[60:])).Cautions()
	if len(got) != 1 || !strings.HasPrefix(got[0], "Without bars from 2021-04-09 to 2021-05-24.") {
		t.Errorf("cautions %q", got)
	}
}

func TestLargestMoves(t *testing.T) {
	days := weekdays(date(2021, 3, 1), 5)
	p := mustNew(t, days, data.Asset{Name: "A", Close: []float64{8, 9, math.NaN(), 4.5, 4.5}}, data.Asset{Name: "B", Close: []float64{4, 7, 7, 7.5, -1}})
	want := []data.Move{{Asset: "A", Time: days[3], Return: -0.5}, {Asset: "B", Time: days[1], Return: 0.75}}
	if got := p.LargestMoves(2); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRoundTrips(t *testing.T) {
	days := weekdays(date(2021, 3, 15), 2)
	thirds := []float64{1.0 / 3, 2e-9 / 3}
	for _, p := range []*data.Prices{
		mustNew(t, days, data.Asset{Name: "=cmd()", Close: thirds}, data.Asset{Name: "'a, \"b\"", Close: []float64{math.NaN(), 1.234}}),
		mustNew(t, days, data.Asset{Name: "volume", Close: []float64{math.NaN(), 2}}, data.Asset{Name: "-1+1", Close: thirds}),
		mustNew(t, sessions(days[:1], time.Hour, time.Millisecond, 2), data.Asset{Name: "A", Open: []float64{0.3, math.NaN()}, Close: thirds}),
		mustRead(t, timed("2021-03-15 09:30;2021-03-15 10:30"), data.Options{}),
	} {
		var text strings.Builder
		if err := p.WriteCSV(&text); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(text.String(), ",=") || strings.Contains(text.String(), ",-") {
			t.Errorf("a spreadsheet would run a cell of %q", &text)
		}
		wantShown(t, mustRead(t, text.String(), data.Options{}), show(p))

		back, err := data.FromDataFrame(p.DataFrame(), data.Options{})
		if err != nil {
			t.Fatal(err)
		}
		wantShown(t, back, show(p))
	}
}

func ExampleLoad() {
	file := strings.NewReader("Datum;Schlusskurs\n16.03.2021;1.204,50\n15.03.2021;1.198,00\n")
	p, err := data.Load([]string{"-"}, data.Options{Stdin: file})
	if err != nil {
		panic(err)
	}
	fmt.Println(p.Summary())
	fmt.Println(p.Assets[0].Close)
	// Output:
	// stdin: 2 daily bars, 2021-03-15 to 2021-03-16, column Schlusskurs
	// [1198 1204.5]
}
