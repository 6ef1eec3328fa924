package data_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
)

func readTable(text string, columns ...string) (*data.Table, error) {
	return data.LoadTable("-", data.Options{Stdin: strings.NewReader(text)}, columns...)
}

func mustTable(t *testing.T, text string, columns ...string) *data.Table {
	t.Helper()
	table, err := readTable(text, columns...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func wantPrinted(t *testing.T, got any, err error, want string) {
	t.Helper()
	if err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v, want %s", got, err, want)
	}
}

const decisions = `time,fill_time,strategy,asset,held,target
2021-03-15,2021-03-16,fast,'=A,0,0.30000000000000004
2021-03-15,2021-03-16,fast,B,0,-1e-07
2021-03-15,2021-03-16,slow,B,0,1
2021-03-16,,fast,'=A,0.3,1.125
2021-03-16,,fast,B,0,0
2021-03-16,,slow,B,1,1
`

func TestLongTable(t *testing.T) {
	table := mustTable(t, decisions, "weight|target", "absent|")
	wantPrinted(t, [][]string{table.Columns(), table.Distinct(data.StrategyKey), table.Distinct(data.NameKey)}, nil, "[[weight] [fast slow] []]")
	_, err := table.Find("weight", "B")
	wantError(t, err, "more than one strategy (fast and slow)")
	_, err = table.Where(data.StrategyKey, "other")
	wantError(t, err, "only fast and slow")

	fast, err := table.Where(data.StrategyKey, "FAST")
	if err != nil {
		t.Fatal(err)
	}
	s, err := fast.Find("weight", "=A")
	wantPrinted(t, s.Values, err, "[0.30000000000000004 1.125]")
	wantPrinted(t, s.Clock.Format(s.Times[0]), nil, "2021-03-15")
	wantError(t, s.Errorf(1, "too large"), "standard input, line 5: too large")
}

func TestWideTable(t *testing.T) {
	const text = "Signale\nDatum;Mood;Price;Note\n16.03.2021;-1,5%;;a\n15.03.2021;2 %;3;b\n15.03.2021;2 %;3;b\n"
	table := mustTable(t, text)
	wantPrinted(t, []any{table.Columns(), table.Series[0].Values, table.Series[1].Values}, nil, "[[Mood Price] [0.02 -0.015] [3 NaN]]")
	wantAmong(t, table.Notes, "line 5: an exact duplicate")

	_, err := readTable(text, "target")
	if _, ok := errors.AsType[*data.ColumnError](err); !ok {
		t.Errorf("got %v, want a ColumnError", err)
	}
	_, err = read("Date,Close\n"+rows, data.Options{Features: []string{"mood"}})
	if _, ok := errors.AsType[*data.ColumnError](err); !ok {
		t.Errorf("got %v, want a ColumnError", err)
	}
	_, err = readTable(text + "15.03.2021;3 %;3;b\n")
	wantError(t, err, "line 6", "conflicting")
}

func TestAsOfNeverLooksAhead(t *testing.T) {
	days := weekdays(date(2021, 3, 29), 5) // Monday 29 March to Friday 2 April
	daily, twiceDaily := mustNew(t, days), mustNew(t, sessions(days[:3], 0, 12*time.Hour, 2))
	for _, c := range []struct {
		rows   string
		prices *data.Prices
		lag    int
		want   string
	}{
		{"2021-03-28,1\n2021-03-30,\n2021-03-31,2\n", daily, 0, "[1 1 2 2 2]"},
		{"2021-03-28,1\n2021-03-31,2\n", daily, 2, "[NaN NaN 1 1 2]"},
		{"2021-03-28,1\n", daily, 9, "[NaN NaN NaN NaN NaN]"},
		{"2021-03-29,1\n2021-03-30,2\n", twiceDaily, 0, "[NaN NaN 1 1 2 2]"},
		{"2021-03-29 18:00,1\n2021-03-30 18:00,2\n", daily, 0, "[NaN 1 2 2 2]"},
		{"2021-03-29 12:00Z,1\n2021-03-29 20:00-05:00,2\n", twiceDaily, 0, "[NaN 1 1 2 2 2]"},
		{"2021-02,1\n2021-03,2\n2021-04,3\n", daily, 0, "[1 1 2 2 2]"},
		{"2021-02-01,1\n2021-03-01,2\n2021-04-01,3\n", daily, 0, "[1 1 2 2 2]"},
		{"2020-10-01,1\n2021-01-01,2\n2021-04-01,3\n", daily, 0, "[1 1 2 2 2]"},
		{"2020-Q4,1\n2021Q1,2\nQ2 2021,3\n", daily, 0, "[1 1 2 2 2]"},
		{"2021-02-01,1\n2021-03-01,2\n2021-04-01,3\n", mustNew(t, []time.Time{date(2021, 3, 1), date(2021, 4, 1)}), 0, "[2 3]"},
		{"2021-03-29,1\n2021-03-30,2\n", mustNew(t, sessions(days, 14*time.Hour, 0, 1)), 0, "[1 2 2 2 2]"},
	} {
		got, err := mustTable(t, "time,x\n"+c.rows).Series[0].AsOf(c.prices, c.lag)
		wantPrinted(t, got, err, c.want)
	}
	local := mustTable(t, "time,x\n2021-03-29 18:00,1\n").Series[0]
	_, err := local.AsOf(twiceDaily, 0)
	wantError(t, err, "without a zone")
	_, err = local.AsOf(daily, -1)
	wantError(t, err, "future")
}

func TestExactNamesUnmatchedDates(t *testing.T) {
	days := weekdays(date(2021, 3, 12), 3)
	for _, p := range []*data.Prices{mustNew(t, days), mustNew(t, sessions(days, 14*time.Hour, 0, 1))} {
		m, err := mustTable(t, "time,x\n2021-03-12,1\n2021-03-13,2\n2021-03-16,3\n2021-03-17,4\n").Series[0].Exact(p)
		wantPrinted(t, []any{m.Values, m.Rows, m.Unmatched}, err, fmt.Sprint([]any{"[1 NaN 3] [0 -1 2]", []time.Time{date(2021, 3, 13), date(2021, 3, 17)}}))
	}
	m, err := mustTable(t, "time,x\n2021-03-12 16:00,1\n2021-03-15 16:00,2\n").Series[0].Exact(mustNew(t, days))
	wantPrinted(t, m.Values, err, "[1 2 NaN]")
	_, err = mustTable(t, "time,x\n2020-03-12,1\n").Series[0].Exact(mustNew(t, days))
	wantError(t, err, "none of its dates")
	_, err = mustTable(t, "time,x\n2021-03,1\n2021-04,1\n").Series[0].Exact(mustNew(t, weekdays(date(2021, 3, 1), 40)))
	wantError(t, err, "line 2: the row names no day")
}
