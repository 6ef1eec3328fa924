package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
)

func read(text string, o data.Options) (*data.Prices, error) {
	o.Stdin = strings.NewReader(text)
	return data.Load([]string{"-"}, o)
}

func mustRead(t testing.TB, text string, o data.Options) *data.Prices {
	t.Helper()
	p, err := read(text, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// files writes name and text pairs into a new working folder, and returns the names.
func files(t *testing.T, pairs ...string) []string {
	t.Helper()
	t.Chdir(t.TempDir())
	var names []string
	for i := 0; i < len(pairs); i += 2 {
		if err := os.MkdirAll(filepath.Dir(pairs[i]), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(pairs[i], []byte(pairs[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
		names = append(names, pairs[i])
	}
	return names
}

// show writes prices as "times | name opens/closes | ...".
func show(p *data.Prices) string {
	var times []string
	for _, t := range p.Times {
		times = append(times, p.Clock.Format(t))
	}
	parts := []string{strings.Join(times, " ")}
	for _, a := range p.Assets {
		part := fmt.Sprint(a.Name, " ", a.Close)
		if a.Open != nil {
			part = fmt.Sprint(a.Name, " ", a.Open, "/", a.Close)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func wantShown(t *testing.T, p *data.Prices, want string) {
	t.Helper()
	if got := show(p); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// wantError checks for an error of one line that has all the parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("error %q, want one line with %q", err, part)
		}
	}
}

func wantAmong(t *testing.T, lines []string, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, "\n"), part) {
		t.Errorf("%q lacks %q", lines, part)
	}
}

func date(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }

// weekdays returns n dates from start on, without weekends.
func weekdays(start time.Time, n int) []time.Time {
	var days []time.Time
	for t := start; len(days) < n; t = t.AddDate(0, 0, 1) {
		if t.Weekday() != time.Saturday && t.Weekday() != time.Sunday {
			days = append(days, t)
		}
	}
	return days
}

type bar struct{ open, high, low, close, volume float64 }

// walk returns n bars of a random walk, in cents.
func walk(rng *rand.Rand, price float64, n int) []bar {
	cents := func(v float64) float64 { return math.Round(100*v) / 100 }
	bars := make([]bar, n)
	for i := range bars {
		b := &bars[i]
		b.open = cents(price * math.Exp(0.003*rng.NormFloat64()))
		b.close = cents(b.open * math.Exp(0.01*rng.NormFloat64()))
		b.high = cents(max(b.open, b.close) * (1 + 0.01*rng.Float64()))
		b.low = cents(min(b.open, b.close) * (1 - 0.01*rng.Float64()))
		b.volume, price = math.Round(1e6*math.Exp(0.4*rng.NormFloat64())), b.close
	}
	return bars
}

// history writes 80 days of a walk under a header. Each letter of fields is a
// column: open, high, low, close, volume, adjusted close or growth factor.
func history(header, fields string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	days := weekdays(date(2021, 3, 1), 80)
	for i, b := range walk(rand.New(rand.NewPCG(1, 2)), 100, len(days)) {
		text.WriteString(days[i].Format(time.DateOnly))
		for _, field := range fields {
			fmt.Fprintf(&text, ",%.2f", map[rune]float64{'o': b.open, 'h': b.high, 'l': b.low, 'c': b.close, 'v': b.volume, 'a': 0.9 * b.close, 'g': b.close / b.open}[field])
		}
		text.WriteString("\n")
	}
	return text.String()
}
