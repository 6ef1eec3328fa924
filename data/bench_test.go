package data_test

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
)

func writeMinuteBars(b *testing.B, rows int) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "bars.csv")
	f, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "Time,Open,High,Low,Close,Volume")
	for i := range rows {
		price := 100 + 10*math.Sin(float64(i)/100)
		at := date(2015, 1, 1).Add(time.Duration(i) * time.Minute)
		fmt.Fprintf(w, "%s,%.4f,%.4f,%.4f,%.4f,%d\n", at.Format(time.RFC3339), price, price+0.2, price-0.2, price+0.1, 1000+i%9000)
	}
	if err := errors.Join(w.Flush(), f.Close()); err != nil {
		b.Fatal(err)
	}
	return path
}

// barePass is the least that a reader must do: split the rows and parse their numbers.
func barePass(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	r := csv.NewReader(f)
	r.ReuseRecord = true
	_, err = r.Read()
	for err == nil {
		var row []string
		row, err = r.Read()
		for i := 1; i < len(row) && err == nil; i++ {
			_, err = strconv.ParseFloat(row[i], 64)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, f.Close())
}

func load(path string) error {
	_, err := data.Load([]string{path}, data.Options{})
	return err
}

// BenchmarkLoad reports, for a million OHLCV rows, the best time against that of
// a bare pass and against that for a tenth of the rows, and the peak of memory.
func BenchmarkLoad(b *testing.B) {
	large, small := writeMinuteBars(b, 1_000_000), writeMinuteBars(b, 100_000)
	best := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i, run := range []func() error{
			func() error { return load(large) }, func() error { return barePass(large) }, func() error { return load(small) },
		} {
			runtime.GC()
			start := time.Now()
			if err := run(); err != nil {
				b.Fatal(err)
			}
			best[i] = min(best[i], time.Since(start).Seconds())
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(best[0]*1e9, "ns/op")
	b.ReportMetric(best[0]/best[1], "×bare-pass")
	b.ReportMetric(best[0]/best[2], "×tenth")
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}
