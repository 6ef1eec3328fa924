package data_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/data"
)

func TestSample(t *testing.T) {
	p, err := data.Load(nil, data.Options{})
	if err != nil || p.Tradable() != nil {
		t.Fatal(err, p.Tradable())
	}
	if got, want := p.Summary(), "WTI: 8321 daily bars, 1986-01-02 to 2019-01-03, built-in sample"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	wantAmong(t, p.Cautions(), "U.S. Energy Information Administration")
}

func TestAlignmentFillsNothing(t *testing.T) {
	paths := files(t, "A.csv", "Date,Close\n2021-03-01,1\n2021-03-02,2\n2021-03-03,3\n2021-03-04,4\n", "B.csv", "Date,Close\n2021-03-02,20\n2021-03-04,40\n")
	p, err := data.Load(paths, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantShown(t, p, "2021-03-01 2021-03-02 2021-03-03 2021-03-04 | A [1 2 3 4] | B [NaN 20 NaN 40]")
	wantAmong(t, p.Notes, "Starting after the first bar: B on 2021-03-02")
	wantAmong(t, p.Notes, "not filled: B on 1 bar")

	selected, err := p.Select("b")
	chosen, err2 := data.Load(paths, data.Options{Assets: []string{"b"}})
	if err != nil || err2 != nil {
		t.Fatal(err, err2)
	}
	wantShown(t, selected, "2021-03-02 2021-03-04 | B [20 40]")
	wantShown(t, chosen, show(selected))
}

func TestSeveralFiles(t *testing.T) {
	const daily = "Date,Close\n" + rows
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"x/p.csv", daily, "y/p.csv", daily}, twoDays + "x/p [10.5 11.25] | y/p [10.5 11.25]"},
		{[]string{"a.csv", daily, "b.csv", "time,close\n1615815000,1\n1615901400,2\n"}, twoDays + "a [10.5 11.25] | b [1 2]"},
		{[]string{"a.csv", daily, "b.csv", "time,close\n1615734000,1\n1615820400,2\n"}, "cannot be matched"}, // midnights in Tokyo
		{[]string{"a.csv", daily, "b.csv", timed("2021-03-15 09:30;2021-03-15 10:30")}, "a.csv has dates and b.csv has times without a zone"},
		{[]string{"a.csv", daily, "b.csv", timed("2022-03-15")}, "no time in common"},
		{[]string{"a.csv", history("Date,Close", "c"), "b.csv", timed("2021-01;2021-02;2021-03;2021-04;2021-05;2021-06;2021-07;2021-08;2021-09;2021-10")},
			"a.csv has daily bars and b.csv has monthly bars"},
		{[]string{"a.csv", "Date,A,B\n2021-03-15,1,2\n", "b.csv", "Date,B,C\n2021-03-15,1,2\n"}, "B is in both a.csv and b.csv"},
		{[]string{"a.csv", daily, "a.csv", daily}, "given twice"},
	} {
		if p, err := data.Load(files(t, c.files...), data.Options{}); err == nil {
			wantShown(t, p, c.want)
		} else {
			wantError(t, err, c.want)
		}
	}
	_, err := data.Load([]string{"absent.csv"}, data.Options{})
	wantError(t, err, "absent.csv: no such file")
	_, err = data.Load([]string{"."}, data.Options{})
	wantError(t, err, "folder")
}

func TestOnlyChosenAssetsAreRead(t *testing.T) {
	p := mustRead(t, "Date,A,B,C\n2021-03-15,1,2,3\n2021-03-16,1,oops,3\n", data.Options{Assets: []string{"C", "A"}})
	wantShown(t, p, twoDays+"C [3 3] | A [1 1]")
}

func TestTo(t *testing.T) {
	text := timed("2021-03-15 09:30;2021-03-15 23:59;2021-03-16 00:00;2021-04-01 00:00")
	for to, want := range map[string]int{"2021-03-15 09:30": 1, "2021-03-15": 2, "2021-03": 3, "2021": 4} {
		if got := mustRead(t, text, data.Options{To: to}).Len(); got != want {
			t.Errorf("to %s: %d bars, want %d", to, got, want)
		}
	}
}

func TestBadOptionsAreUsage(t *testing.T) {
	for _, o := range []data.Options{
		{Assets: []string{"Z"}}, {To: "soon"}, {To: "2001-01-01"}, {DateFormat: "american"}, {PriceColumn: "Z"}, {Decimal: "x"},
		{Encoding: "x"}, {Features: []string{"Z"}}, {Splits: []string{"2021-03-16"}}, {Splits: []string{"2021-03-15=2"}},
		{Splits: []string{"Z@2021-03-16=2"}}, {Splits: []string{"2021-03-16=2"}},
	} {
		if _, err := read("Date,Close\n"+rows, o); !isUsage(err) {
			t.Errorf("%+v: got %v, want bad usage", o, err)
		}
	}
}

func TestAdjustmentRescalesOpens(t *testing.T) {
	p := mustRead(t, "Date,Open,High,Low,Close,Adj Close\n2021-03-15,98,101,97,100,50\n2021-03-16,51,52,49,50,50\n2021-03-17,,52,49,50,50\n", data.Options{})
	wantShown(t, p, "2021-03-15 2021-03-16 2021-03-17 | stdin [49 51 NaN]/[50 50 50]")
	if err := p.Tradable(); err != nil || p.Cautions() != nil || !p.Assets[0].Adjusted {
		t.Error(err, p.Cautions())
	}
}

func TestAWildOpenIsNamed(t *testing.T) {
	p := mustRead(t, "Date,Open,Close\n2021-03-15,10,10.5\n2021-03-16,4,6.7\n2021-03-17,6.8,7\n", data.Options{})
	wantAmong(t, p.Cautions(), "the open of stdin on 2021-03-16. ")
}

func TestOpensOnAnotherScaleAreNotUsed(t *testing.T) {
	for header, fields := range map[string]string{"Date,Open,High,Low,Close": "ohla", "Date,Open,Adj Close": "oa"} {
		p := mustRead(t, history(header, fields), data.Options{})
		if p.Assets[0].Open != nil {
			t.Errorf("%s: the opens are kept", header)
		}
		wantAmong(t, p.Notes, "another scale")
	}
}

func TestPricesAtOrBelowZero(t *testing.T) {
	for _, price := range []string{"-3", "0"} {
		p := mustRead(t, "Date,Close\n"+rows+"2021-03-17,"+price+"\n2021-03-18,11\n", data.Options{})
		wantError(t, p.Tradable(), "standard input, line 4", "2021-03-17", "--to 2021-03-16")
		if err := p.Slice(0, 2).Tradable(); err != nil {
			t.Error(err)
		}
	}
}

func TestSplits(t *testing.T) {
	gap := func(open, last float64) string {
		return fmt.Sprintf("Date,Open,Close\n2021-03-12,99,101\n2021-03-15,101,100\n2021-03-16,%v,%v\n", open, last)
	}
	wantError(t, mustRead(t, gap(50.5, 51), data.Options{}).Tradable(), "line 4", "--split 2021-03-16=2:1", "--split 2021-03-16=1")
	wantError(t, mustRead(t, gap(990, 1000), data.Options{}).Tradable(), "--split 2021-03-16=1:10")

	wantError(t, mustRead(t, gap(50.5, 51)+"2021-03-17,17,17\n", data.Options{}).Tradable(), "--split 2021-03-16=2:1,2021-03-17=3:1")

	adjusted := mustRead(t, gap(50.5, 51), data.Options{Splits: []string{"2021-03-16=2:1"}})
	wantShown(t, adjusted, "2021-03-12 "+twoDays+"stdin [49.5 50.5 50.5]/[50.5 50 51]")
	confirmed := mustRead(t, gap(50.5, 51), data.Options{Splits: []string{"stdin@2021-03-16=1"}})
	for _, p := range []*data.Prices{adjusted, confirmed} {
		if err := p.Tradable(); err != nil || strings.Contains(fmt.Sprint(p.Cautions()), "split") {
			t.Error(err, p.Cautions())
		}
	}

	// A crash opens off the ratio, or goes on falling, or closes off the ratio.
	for _, text := range []string{gap(53, 52), gap(50, 42), gap(98, 50), "Date,Open,Close\n2021-03-15,0.02,0.02\n2021-03-16,0.01,0.01\n", "Date,Close\n2021-03-15,100\n2021-03-16,45\n"} {
		p := mustRead(t, text, data.Options{})
		if err := p.Tradable(); err != nil {
			t.Error(err)
		}
		wantAmong(t, p.Cautions(), "% on 2021-03-16")
		wantAmong(t, p.Cautions(), "may lack dividends: column Close")
	}
}

func TestFeatureColumns(t *testing.T) {
	for text, want := range map[string]string{
		"Date,AAA,BBB,Mood\n2021-03-15,10.5,70,-1%\n2021-03-16,11.25,71.5,\n":                                              "[{mood [-0.01 NaN]}] [{mood [-0.01 NaN]}]",
		"date,tic,close,mood\n2021-03-15,AAA,10.5,1\n2021-03-15,BBB,70,2\n2021-03-16,AAA,11.25,3\n2021-03-16,BBB,71.5,4\n": "[{mood [1 3]}] [{mood [2 4]}]",
		",Close,Close,Mood,Mood\nTicker,AAA,BBB,AAA,BBB\n2021-03-15,10.5,70,1,2\n2021-03-16,11.25,71.5,3,4\n":              "[{mood [1 3]}] [{mood [2 4]}]",
	} {
		p := mustRead(t, text, data.Options{Features: []string{"mood"}})
		wantShown(t, p, twoAssets)
		if got := fmt.Sprint(p.Assets[0].Features, p.Assets[1].Features); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBarsStampedOnTheEveAreNotJoinedByDate(t *testing.T) {
	eve, plain := "time,close\n", "date,close\n"
	for _, day := range weekdays(date(2021, 3, 1), 15) {
		eve += day.AddDate(0, 0, -1).Format("2006-01-02") + "T22:00:00Z,1.25\n"
		plain += day.Format("2006-01-02") + ",100\n"
	}
	paths := files(t, "eur.csv", eve, "gbp.csv", eve, "spy.csv", plain)
	if _, err := data.Load(paths[:2], data.Options{}); err != nil {
		t.Error(err)
	}
	_, err := data.Load(paths, data.Options{})
	wantError(t, err, "eur.csv", "the next day's close")
}

func TestTradedClosesStayBesideTheAdjusted(t *testing.T) {
	p := mustRead(t, "date,ticker,close,adj close\n2021-03-12,B,9,9\n2021-03-15,A,20,10\n2021-03-16,A,,11\n2021-03-17,A,12,12\n", data.Options{})
	a, err := p.Select("A")
	if err != nil {
		t.Fatal(err)
	}
	wantShown(t, a.Slice(0, 2).AsTraded(), twoDays+"A [20 22]")
	wantShown(t, a.Slice(0, 2), twoDays+"A [10 11]")

	split := mustRead(t, "date,close\n2021-03-15,20\n2021-03-16,10\n", data.Options{Splits: []string{"2021-03-16=2"}})
	wantShown(t, split.AsTraded(), twoDays+"stdin [20 10]")
}

func TestTheHashCoversEveryByte(t *testing.T) {
	text := "Date,Close\n2020-01-02,10\n2020-01-03,11\n" + strings.Repeat("2020-01-06,12\n", 400_000)
	p := mustRead(t, text, data.Options{})
	if got, want := p.Sources[0].SHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(text))); got != want || p.Len() != 3 {
		t.Errorf("got %d bars and %s, want 3 and %s", p.Len(), got, want)
	}
}
