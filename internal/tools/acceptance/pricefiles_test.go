//go:build acceptance

package acceptance

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/approx"
)

func priceFileRecords(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// expectedReadings returns, by file, rows of asset, bars, first and last time, first and last price.
func expectedReadings(t *testing.T) map[string][][]string {
	t.Helper()
	byFile := map[string][][]string{}
	for _, row := range priceFileRecords(t, dataFile(t, "price-files", "expected.csv"))[1:] {
		byFile[row[0]] = append(byFile[row[0]], row[1:])
	}
	return byFile
}

func compareReading(p *data.Prices, want [][]string) error {
	if len(p.Assets) != len(want) {
		return fmt.Errorf("assets %v, want %d", p.Names(), len(want))
	}
	for i, row := range want {
		a := p.Assets[i]
		first, last, bars := a.Span()
		for _, o := range a.Omissions { // pandas reads a frozen bar like any other
			if o.Cause == data.Frozen {
				bars += o.Bars
			}
		}
		got := []string{a.Name, strconv.Itoa(bars), p.Clock.Format(p.Times[first]), p.Clock.Format(p.Times[last])}
		if len(want) == 1 {
			got[0] = row[0] // a label, often not in the file
		}
		firstPrice, _ := strconv.ParseFloat(row[4], 64)
		lastPrice, _ := strconv.ParseFloat(row[5], 64)
		if !slices.Equal(got, row[:4]) || !approx.Equal(a.Close[first]/firstPrice, 1, 1e-9) || !approx.Equal(a.Close[last]/lastPrice, 1, 1e-9) {
			return fmt.Errorf("read %v from %v to %v, want %v", got, a.Close[first], a.Close[last], row)
		}
	}
	return nil
}

func TestVendorLayouts(t *testing.T) {
	expected := expectedReadings(t)
	matched := 0
	for file, want := range expected {
		p, err := data.Load([]string{dataFile(t, "price-files", file)}, data.Options{})
		if err != nil {
			t.Logf("refused: %v", err)
		} else if err := compareReading(p, want); err != nil {
			t.Errorf("%s is misread: %v", file, err)
		} else {
			matched++
		}
	}
	within(t, fmt.Sprintf("files of %d read without a flag", len(expected)), float64(matched), 42, 46)
}

func TestNamedEncoding(t *testing.T) {
	p, err := data.Load([]string{dataFile(t, "price-files", "chinese-gbk.csv")}, data.Options{Encoding: "gbk"})
	if err == nil {
		err = compareReading(p, expectedReadings(t)["chinese-gbk.csv"])
	}
	if err != nil {
		t.Error(err)
	}
}

func readPriceHistory(t *testing.T, file string, o data.Options) *data.Prices {
	t.Helper()
	p, err := data.Load([]string{dataFile(t, "prices", file)}, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSplitIsAdjustedOrStopped(t *testing.T) {
	p := readPriceHistory(t, "msft-ohlcv-split.csv", data.Options{})
	split := p.Search(time.Date(2003, 2, 18, 0, 0, 0, 0, time.UTC))
	a := p.Assets[0]
	within(t, "return at the split", a.Close[split]/a.Close[split-1]-1, 0, 0.05)
	within(t, "opening gap at the split", a.Open[split]/a.Close[split-1]-1, 0, 0.05)
	if err := p.Tradable(); err != nil {
		t.Error(err)
	}

	var unadjusted strings.Builder
	for _, row := range priceFileRecords(t, dataFile(t, "prices", "msft-ohlcv-split.csv")) {
		unadjusted.WriteString(strings.Join(row[:len(row)-1], ",") + "\n")
	}
	tradable := func(splits ...string) error {
		p, err := data.Load([]string{"-"}, data.Options{Stdin: strings.NewReader(unadjusted.String()), Splits: splits})
		if err != nil {
			t.Fatal(err)
		}
		return p.Tradable()
	}
	if err := tradable(); err == nil || !strings.Contains(err.Error(), "--split 2003-02-18=2:1") {
		t.Errorf("without the adjusted close: %v", err)
	}
	if err := tradable("2003-02-18=2:1"); err != nil {
		t.Error(err)
	}
}

func TestCrashesAreAccepted(t *testing.T) {
	for file, barsPerYear := range map[string]float64{
		"us-stocks-20.csv": 252, "sp500-index.csv": 252, "eurusd.csv": 252, "factor-etfs-5.csv": 252,
		"multi-asset-etfs.csv": 252, "btc-usd-daily.csv": 365, "btc-usd-hourly.csv": 8760,
	} {
		p := history(t, file)
		if err := p.Tradable(); err != nil {
			t.Error(err)
		}
		for bars := 250; bars <= p.Len(); bars++ {
			if got := p.Slice(0, bars).BarsPerYear(); got != barsPerYear {
				t.Fatalf("%s: %v bars a year by the first %d, want %v", file, got, bars, barsPerYear)
			}
		}
	}
	cautions := readPriceHistory(t, "ohlc/AAPL.csv", data.Options{}).Cautions()
	if !strings.Contains(strings.Join(cautions, " "), "AAPL -52% on 2000-09-29") {
		t.Errorf("cautions %q do not name the fall", cautions)
	}
}

func TestNegativePriceIsStopped(t *testing.T) {
	if err := readPriceHistory(t, "wti-spot.csv", data.Options{}).Tradable(); err == nil || !strings.Contains(err.Error(), "2020-04-20") {
		t.Errorf("the whole file: %v", err)
	}
	if err := readPriceHistory(t, "wti-spot.csv", data.Options{To: "2019-12-31"}).Tradable(); err != nil {
		t.Error(err)
	}
}
