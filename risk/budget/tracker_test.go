package budget

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func date(t *testing.T, text string) time.Time {
	t.Helper()
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		t.Fatal(err)
	}
	return day
}

// entry is a value of an account, and the status that it should give.
type entry struct {
	day             string
	equity, deposit float64
	used, floor     float64
	spent           bool
	renews          string
}

func follow(t *testing.T, b Budget, entries []entry) *Tracker {
	t.Helper()
	tracker := NewTracker(b)
	for _, e := range entries {
		got, err := tracker.Observe(date(t, e.day), e.equity, e.deposit)
		left := b.Limit - e.used
		if e.spent {
			left = 0
		}
		if err != nil || !near(got.Used, e.used, 1e-9) || !near(got.Left, left, 1e-9) || !near(got.Floor, e.floor, 1e-9) ||
			got.Spent != e.spent || !got.Renews.Equal(date(t, e.renews)) {
			t.Errorf("got %+v, %v; want %+v", got, err, e)
		}
	}
	return tracker
}

func TestLossIsFromTheCalendarPeriodsStart(t *testing.T) {
	periods := follow(t, Budget{Loss, 0.1, Quarter}, []entry{
		{"2020-02-03", 100, 0, 0, 90, false, "2020-04-01"},
		{"2020-03-31", 120, 0, -0.2, 90, false, "2020-04-01"},
		{"2020-04-01", 114, 0, 0.05, 108, false, "2020-07-01"},
		{"2020-05-01", 108, 0, 0.1, 108, true, "2020-07-01"},
		{"2020-05-04", 114, 0, 0.05, 108, true, "2020-07-01"}, // a recovery does not renew it
		{"2020-06-30", 102, 0, 0.15, 108, true, "2020-07-01"},
		{"2020-07-01", 102, 0, 0, 91.8, false, "2020-10-01"},
		{"2020-07-02", 91.8, 0, 0.1, 91.8, true, "2020-10-01"},
	}).Periods()
	want := []Period{
		{date(t, "2020-01-01"), -0.2, false, false},
		{date(t, "2020-04-01"), 0.15, true, true},
		{date(t, "2020-07-01"), 0.1, false, false},
	}
	if len(periods) != len(want) {
		t.Fatalf("got %d periods", len(periods))
	}
	for i, got := range periods {
		if w := want[i]; !got.Start.Equal(w.Start) || !near(got.Loss, w.Loss, 1e-9) || got.Over != w.Over || got.Whole != w.Whole {
			t.Errorf("got %+v, want %+v", got, w)
		}
	}
}

func TestDepositsAreNotGains(t *testing.T) {
	follow(t, Budget{Loss, 0.1, Year}, []entry{
		{"2020-01-02", 100, 100, 0, 90, false, "2021-01-01"},
		{"2020-02-03", 190, 95, 0.05, 180, false, "2021-01-01"},
		{"2020-03-02", 19, -171, 0.05, 18, false, "2021-01-01"},
		{"2020-04-01", 0, -19, 0.05, 0, false, "2021-01-01"},
		{"2020-05-01", 950, 950, 0.05, 900, false, "2021-01-01"},
		{"2020-06-01", -5, 0, 1, 0, true, "2021-01-01"},
	})
}

func TestAPeakExpires(t *testing.T) {
	periods := follow(t, Budget{Drawdown, 0.1, Month}, []entry{
		{"2021-01-31", 100, 0, 0, 90, false, "2021-02-28"},
		{"2021-02-10", 95, 0, 0.05, 90, false, "2021-02-28"},
		{"2021-02-28", 87.4, 0, 0.126, 90, true, "2021-02-28"},
		{"2021-03-01", 87.4, 0, 0.08, 85.5, false, "2021-03-10"},
		{"2021-03-11", 87.4, 0, 0, 78.66, false, "2021-04-11"},
		{"2021-09-01", 43.7, 0, 0.5, 78.66, true, "2021-04-11"}, // a gap in the history hides no fall
	}).Periods()
	if got := periods[2].Loss; !near(got, 0.08, 1e-9) {
		t.Errorf("March's deepest drawdown is %g, want 0.08", got)
	}
}

func TestRollingPeakMatchesASearch(t *testing.T) {
	const window = 20
	rng, values := rand.New(rand.NewPCG(1, 0)), []float64{0}
	var w peaks
	for i := range 5000 {
		want := math.Inf(-1)
		for _, value := range values[max(i-window, 0):] {
			want = max(want, value)
		}
		if got := w.add(int64(i), peak{values[i], int64(i + window)}); got.value != want || len(w.queue) > 2*window+3 {
			t.Fatalf("at %d the peak is %g, want %g, in a queue of %d", i, got.value, want, len(w.queue))
		}
		values = append(values, values[i]+float64(rng.IntN(4)-2))
	}
}

func TestStatusFromTheLossAlone(t *testing.T) {
	got, err := Budget{Loss, 0.1, Year}.StatusAt(date(t, "2021-10-02"), 0.04)
	if err != nil || !near(got.Left, 0.06, 1e-9) || !near(got.Floor, 0.9/0.96, 1e-9) || !near(got.TimeLeft, 91/365.25, 1e-9) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	now, terms := date(t, "2020-01-02"), daily(Loss)
	observe := func(day time.Time, equity, deposit float64) error {
		tracker := follow(t, terms.Budget, []entry{{"2020-01-01", 100, 0, 0, 90, false, "2021-01-01"}})
		_, err := tracker.Observe(day, equity, deposit)
		return err
	}
	changed := func(change func(*Terms)) error {
		terms := terms
		change(&terms)
		_, err := NewSimulator(terms, 1)
		return err
	}
	second := func(_ Status, err error) error { return err }
	for cause, err := range map[string]error{
		"above 0%":            changed(func(t *Terms) { t.Limit = 0 }),
		"not 1000%":           changed(func(t *Terms) { t.Limit = 10 }),
		"not NaN":             changed(func(t *Terms) { t.Limit = math.NaN() }),
		`not per "week"`:      changed(func(t *Terms) { t.Per = "week" }),
		"a quarter has 3":     changed(func(t *Terms) { t.Per, t.BarsPerYear = Quarter, 12 }),
		"alpha":               changed(func(t *Terms) { t.Alpha = 0 }),
		"cost":                changed(func(t *Terms) { t.Cost = -1 }),
		"delay":               changed(func(t *Terms) { t.Delay = 2 }),
		"exposure":            changed(func(t *Terms) { t.Cap = 0 }),
		"finite":              observe(now, math.NaN(), 0),
		"oldest first":        observe(now.AddDate(0, 0, -1), 100, 0),
		"must include it":     observe(now, 100, 500),
		"first equity":        second(NewTracker(terms.Budget).Observe(now, 0, 0)),
		"below 100%":          second(terms.StatusAt(now, 3)),
		"at a new peak it is": second(daily(Drawdown).StatusAt(now, -0.01)),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q in it", err, cause)
		}
	}
}
