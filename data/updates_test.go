package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
)

var updateDays = weekdays(date(2021, 3, 1), 120)

// downloaded writes some bars of a fund as a vendor would on the last of them. A dividend
// of 1% goes ex on every 25th bar, and rescales all the adjusted closes before it.
func downloaded(seed uint64, from, to, digits int) string {
	text := "Date,Open,High,Low,Close,Adj Close\n"
	for i, b := range walk(rand.New(rand.NewPCG(seed, 2)), 100, to)[from:] {
		adjusted := b.close * math.Pow(0.99, float64((to-1)/25-(from+i)/25))
		text += fmt.Sprintf("%s,%v,%v,%v,%v,%.*f\n", updateDays[from+i].Format(time.DateOnly), b.open, b.high, b.low, b.close, digits, adjusted)
	}
	return text
}

// moved raises the last number in the row of a bar by 1%.
func moved(text string, bar int) string {
	start := strings.Index(text, updateDays[bar].Format(time.DateOnly))
	end := start + strings.IndexByte(text[start:], '\n')
	start = strings.LastIndexByte(text[:end], ',') + 1
	var price float64
	must(fmt.Sscan(text[start:end], &price))
	return text[:start] + fmt.Sprint(1.01*price) + text[end:]
}

func TestUpdatesJoinIntoTheLatestDownloadsHistory(t *testing.T) {
	for seed := range uint64(12) {
		digits, tolerance := 6, 1e-7
		if seed%2 == 1 {
			digits, tolerance = 2, 4e-4
		}
		names := [][3]string{{"SPY.csv", "SPY (1).csv", "SPY (2).csv"}, {"a/SPY.csv", "c/SPY.csv", "b/SPY.csv"}, {"SPY_old.csv", "SPY_2021-06.csv", "SPY.csv"}}[seed%3]
		paths := files(t, names[0], moved(downloaded(seed, 0, 45, digits), 44), names[1], downloaded(seed, 40, 80, digits), names[2], downloaded(seed, 70, 120, digits))
		rand.New(rand.NewPCG(seed, 0)).Shuffle(3, func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		for _, to := range []string{"", "2021-04-01", "2021-04-30"} {
			o := data.Options{To: to, Assets: []string{"spy"}[:seed%4/2]}
			p := must(data.Load(paths, o))
			got, want := p.Assets[0], mustRead(t, downloaded(seed, 0, 120, digits), data.Options{To: to}).Assets[0]
			near := func(a, b float64) bool { return math.Abs(a/b-1) < tolerance }
			if len(p.Assets) != 1 || got.Name != "SPY" || !got.Adjusted || !slices.Equal(got.Traded, want.Traded) ||
				!slices.EqualFunc(slices.Concat(got.Open, got.High, got.Low, got.Close), slices.Concat(want.Open, want.High, want.Low, want.Close), near) {
				t.Fatalf("%q to %q: got %s, want closes %v", paths, to, show(p), want.Close)
			}
		}
	}
}

func TestUpdatesOfSeveralAssets(t *testing.T) {
	const wide = "Date,A,B\n2021-03-15,10,20\n2021-03-16,12,22\n2021-03-17,14,24\n"
	const long = "date,ticker,close\n2021-03-16,A,6\n2021-03-17,A,7\n2021-03-18,A,8\n2021-03-17,B,24\n2021-03-18,B,25\n2021-03-18,C,3\n"
	p := must(data.Load(files(t, "first.csv", wide, "second.csv", long), data.Options{}))
	wantShown(t, p, "2021-03-15 2021-03-16 2021-03-17 2021-03-18 | A [5 6 7 8] | B [20 22 24 25] | C [NaN NaN NaN 3]")
	wantAmong(t, p.Notes, "A from 2 files and B from 2 files")

	p = must(data.Load(files(t, "F.csv", "Date,Return\n2021-03-16,10\n2021-03-17,-50\n2021-03-18,3\n", "F (1).csv", "Date,Return\n2021-03-17,-50\n2021-03-18,20\n2021-03-19,0\n"), inPercent))
	wantShown(t, rounded(p), "2021-03-15 2021-03-16 2021-03-17 2021-03-18 2021-03-19 | F [100 110 55 66 66]")
}

func TestUpdatesThatCannotBeCheckedStop(t *testing.T) {
	old := downloaded(1, 0, 45, 6)
	for _, c := range []struct{ name, text, want string }{
		{"SPY (1).csv", moved(downloaded(1, 40, 80, 6), 42), "disagree on 2021-04-28"},
		{"new/SPY.csv", moved(downloaded(1, 20, 80, 6), 42), "disagree on 2021-04-28"},
		{"SPY (1).csv", moved(old, 44), "disagree on 2021-04-30"}, // neither is known to be the later
		{"SPY (1).csv", downloaded(2, 40, 80, 6), "disagree on 2021-04-27"},
		{"SPY (1).csv", downloaded(1, 44, 80, 6), "too few bars"},
		{"SPY (1).csv", downloaded(1, 45, 80, 6), "too few bars"},
		{"SPY (1).csv", "Date,Open,Close\n2021-04-30,1,\n2021-05-03,1,\n", "no row has a price"},
		{"new/SPY.csv", downloaded(1, 45, 80, 6), "no time in common"},
	} {
		_, err := data.Load(files(t, "SPY.csv", old, c.name, c.text), data.Options{})
		wantError(t, err, c.want, c.name)
	}
}

func TestPortfoliosAreNotJoined(t *testing.T) {
	one, other := downloaded(1, 0, 60, 2), downloaded(2, 30, 80, 2)
	headed := func(text string) string { return strings.Replace(text, "Adj Close", "Index Adj Close", 1) }
	lone := func(seed uint64, from int) string {
		text := "Date,Index\n"
		for i, b := range walk(rand.New(rand.NewPCG(seed, 2)), 100, 50) {
			text += fmt.Sprintf("%s,%v\n", updateDays[from+i].Format(time.DateOnly), b.close)
		}
		return text
	}
	for _, pairs := range [][]string{
		{"download.csv", one, "download (1).csv", other},
		{"FUND_1.csv", one, "FUND_2.csv", other},
		{"a/SPY.csv", one, "b/SPY.csv", one},
		{"SPY.csv", one, "VOO.csv", downloaded(1, 30, 80, 2)},
		{"a.csv", headed(one), "b.csv", headed(other)},
		{"a.csv", lone(1, 0), "b.csv", lone(2, 10)},
	} {
		paths := files(t, pairs...)
		if got, want := must(data.Load(paths, data.Options{})).Names(), strings.Split(strings.ReplaceAll(strings.Join(paths, "|"), ".csv", ""), "|"); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
