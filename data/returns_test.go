package data_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/data/holdings"
)

var inPercent, inFractions = data.Options{Returns: "percent"}, data.Options{Returns: "fraction"}

// rounded takes the noise of floats off the closes.
func rounded(p *data.Prices) *data.Prices {
	for _, a := range p.Assets {
		for i, price := range a.Close {
			a.Close[i] = math.Round(price*1e8) / 1e8
		}
	}
	return p
}

func TestReturnsAreCompoundedFromTheBarBefore(t *testing.T) {
	const index, friday = " [100 110 55]", "2021-03-12 " + twoDays
	for _, c := range []struct {
		text string
		o    data.Options
		want string
	}{
		{"Date,Return\n2021-03-15,0.1\n2021-03-16,-0.5\n", inFractions, friday + "stdin" + index},
		{"Date,Fund return (%)\n2021-03-16,-50\n2021-03-15,10\n", inPercent, friday + "Fund" + index},
		{"Date,A\n2021-03-15,10%\n2021-03-16,-50%\n", inPercent, friday + "A" + index},
		{"Date,A\n2021-03-15,10%\n2021-03-16,-50%\n", inFractions, friday + "A" + index},
		{"Date,Close,Volume,Return\n2021-03-15,7,1,10\n2021-03-16,8,1,-50\n", inPercent, friday + "stdin" + index},
		{"date,ticker,ret,size\n2021-03-15,A,.1,5\n2021-03-16,A,-.5,5\n2021-03-16,B,.2,5\n", inFractions, friday + "A" + index + " | B [NaN 100 120]"},
		{"Date,Value,Other\n2021-03-15,,\n2021-03-16,10,\n2021-03-17,-50,5\n", inPercent, "2021-03-15 2021-03-16 2021-03-17 | Value" + index + " | Other [NaN 100 105]"},
		{"Date,A\n2021-03-31,10\n2021-04-30,-50\n", inPercent, "2021-02-28 2021-03-31 2021-04-30 | A" + index},
		{"Date,A\n2021-03-15 10:00,10\n2021-03-15 11:00,-50\n", inPercent, "2021-03-15T09:00:00 2021-03-15T10:00:00 2021-03-15T11:00:00 | A" + index},
		{"Date,A\n2021-03-15,10\n2021-03-16,900\n2021-03-17,-50\n", data.Options{Returns: "percent", Drops: []string{"2021-03-16"}}, "2021-03-12 2021-03-15 2021-03-17 | A" + index},
		{workbook(), data.Options{Returns: "percent", Sheet: "Rates"}, friday + "X [100 107 108.177]"},
	} {
		wantShown(t, rounded(mustRead(t, c.text, c.o)), c.want)
	}
}

// academic is laid out as Ken French's monthly files are, with invented returns.
func academic(months int, next string) string {
	const header = ",Mkt-RF,Hi 10,RF\r\n"
	var table strings.Builder
	for i := range months {
		late := map[bool]string{true: "-99.99", false: "1.00"}[i < 2]
		fmt.Fprintf(&table, "%s,%8.2f,%8s,%8.2f\r\n", date(1990, time.Month(i+1), 1).Format("200601"), 2.5-float64(i%2*4), late, 0.25)
	}
	text := "This file was made up.\r\nMissing data are indicated by -99.99 or -999.\r\n\r\n" + header + table.String()
	if next == "months" {
		text += "\r\n  Average Equal Weighted Returns -- Monthly\r\n" + header + strings.ReplaceAll(table.String(), "2.50", "3.50")
	}
	text += "\r\n Annual Factors: January-December \r\n" + header
	for year := range months / 12 {
		text += fmt.Sprintf("  %d,   29.47,   -2.04,    3.12\r\n", 1990+year)
	}
	return text + "\r\nCopyright 2025\r\n"
}

func TestOnlyTheFirstTableOfAnAcademicFileIsRead(t *testing.T) {
	for _, months := range []int{24, 360} {
		for _, next := range []string{"years", "months"} {
			p := mustRead(t, academic(months, next), inPercent)
			if got := fmt.Sprint(p.Len(), p.FormatBar(0), p.Names(), p.BarsPerYear()); got != fmt.Sprint(months+1, "1989-12-01", []string{"Mkt-RF", "Hi 10", "RF"}, 12) {
				t.Fatalf("got %s", got)
			}
			for k, want := range []float64{math.Pow(1.025*0.985, float64(months/2)), math.Pow(1.01, float64(months-2)), math.Pow(1.0025, float64(months))} {
				if got := p.Assets[k].Close[months] / 100; !(math.Abs(got/want-1) < 1e-12) {
					t.Errorf("%s grows by %v, want %v", p.Assets[k].Name, got, want)
				}
			}
			_, err := read(academic(months, next), data.Options{})
			wantError(t, err, "--returns percent", "--returns fraction")
		}
	}
}

func TestLargeReturnsAreNotSplits(t *testing.T) {
	text := "Date,A\n"
	for i, day := range weekdays(date(2021, 3, 1), 120) {
		text += fmt.Sprintf("%s,%v\n", day.Format(time.DateOnly), 0.3-0.6*float64(i%2)+map[int]float64{30: -50, 60: 400, 90: 25, 91: -20}[i])
	}
	p := mustRead(t, text, inPercent)
	if err := p.Tradable(); err != nil || p.Len() != 121 || len(p.Cautions()) > 0 {
		t.Errorf("got %v, %d bars and %q", err, p.Len(), p.Cautions())
	}
}

func TestZeroAndMissingReturns(t *testing.T) {
	text := "Date,Bill,Fund\n"
	for i, day := range weekdays(date(2021, 3, 1), 120) {
		bill, fund := max(0, 0.001*float64(60-i)), fmt.Sprint(1-2*(i%2))
		if i == 9 {
			fund = ""
		} else if i >= 60 && i < 90 {
			fund = "0"
		}
		text += fmt.Sprintf("%s,%.3f,%s\n", day.Format(time.DateOnly), bill, fund)
	}
	p := mustRead(t, text, inPercent)
	if bill, fund := p.Assets[0].Omissions, p.Assets[1].Omissions; len(bill) > 0 || len(fund) != 1 || fund[0].Cause != data.Frozen {
		t.Errorf("left out %v of the bill and %v of the fund", bill, fund)
	}
	wantAmong(t, p.Cautions(), "Fund on 1 row")
}

func TestReturnsDoNotValueHoldings(t *testing.T) {
	statement := must(holdings.Load("-", data.Options{Stdin: strings.NewReader("A,12\ncash,0\n")}))
	_, err := statement.Match(mustRead(t, "Date,A\n2021-03-15,1\n2021-03-16,2\n", inPercent), holdings.Choices{})
	wantError(t, err, "--position")
}

func TestWhatCannotBeReturnsIsRefused(t *testing.T) {
	for _, c := range []struct {
		text string
		o    data.Options
		want string
	}{
		{academic(24, ""), inFractions, "line 6: Mkt-RF loses 150%"},
		{history("Date,SPY", "c"), inPercent, "leave out --returns"},
		{history("Date,Close", "g"), inPercent, "leave out --returns"},
		{history("Date,A", "g"), inFractions, "too large"},
		{"Date,Log return\n2021-03-15,0.1\n", inFractions, "log returns"},
		{"Date,Return (%)\n2021-03-15,1%\n2021-03-16,2%\n", data.Options{}, "--returns"},
		{"", data.Options{Returns: "log"}, "fraction"},
		{"", data.Options{Returns: "percent", Splits: []string{"2021-03-15=2"}}, "--drop"},
	} {
		_, err := read(c.text, c.o)
		wantError(t, err, c.want)
	}
}
