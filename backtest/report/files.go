package report

import (
	"encoding/csv"
	"io"
	"iter"
	"math"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/safefile"
)

// The signatures of the files that several commands write under one name.
const (
	PageSignature    = `^<!DOCTYPE html>(?s:.*)<p class="kind">drl-trade · `
	SummarySignature = `(?s)^\{\n  ("title": .*\n  "cvar_limit": .*\n  "terms": |"format": .*\n  "build": .*\n  "contests": )`
)

// Save writes summary.json, the CSV files and report.html to a folder, which it
// makes if need be. They replace any files of those names, all in one step.
func Save(dir string, record *backtest.Record, summary *Summary) error {
	return safefile.WriteFolder(dir, each(filesOf(newSheets(record), summary), func(f file) safefile.File {
		return safefile.File{Path: f.name, Write: f.write}
	})...)
}

// Outputs lists what [Save] writes.
func Outputs() []safefile.Output {
	return each(filesOf(sheets{}, nil), func(f file) safefile.Output { return safefile.Output{Name: f.name, Signature: f.signature} })
}

type file struct {
	name, signature string
	write           func(io.Writer) error
}

func filesOf(s sheets, summary *Summary) []file {
	const byStrategy = `^time,.*,` + backtest.Benchmark + `,.*same-exposure`
	return []file{
		{"summary.json", SummarySignature, summary.WriteJSON},
		{"equity.csv", byStrategy, asCSV(s.equity)},
		{"returns.csv", byStrategy, asCSV(s.returns)},
		{"decisions.csv", `^time,fill_time,strategy,asset,held,target\n`, asCSV(s.decisions)},
		{"forecasts.csv", `^time,name,var,cvar,realised\n`, asCSV(s.forecasts)},
		{"trades.csv", `^time,strategy,asset,units,price,commission,slippage,fee\n`, asCSV(s.trades)},
		{"report.html", PageSignature, func(w io.Writer) error { return WriteHTML(w, s.Record, summary) }},
	}
}

func asCSV(rows iter.Seq[[]string]) func(io.Writer) error {
	return func(w io.Writer) error {
		out := csv.NewWriter(w)
		for row := range rows {
			if err := out.Write(row); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}
}

// sheets gives a record's rows, each sheet's header first.
type sheets struct {
	*backtest.Record
	times, assets []string
}

func newSheets(record *backtest.Record) sheets {
	s := sheets{Record: record}
	for bar := range record.Prices.Times {
		s.times = append(s.times, timeAt(record, bar))
	}
	for _, name := range record.Prices.Names() {
		s.assets = append(s.assets, data.SafeCell(name))
	}
	return s
}

func cell(value float64) string { return Figure(value).Cell() }

func (s sheets) equity(yield func([]string) bool) {
	s.byStrategy(s.times, func(t *backtest.Track) []float64 { return t.Equity }, yield)
}

func (s sheets) returns(yield func([]string) bool) {
	s.byStrategy(s.times[1:], (*backtest.Track).Returns, yield)
}

func (s sheets) byStrategy(times []string, series func(*backtest.Track) []float64, yield func([]string) bool) {
	row, columns := []string{"time"}, make([][]float64, len(s.Tracks))
	for i := range s.Tracks {
		row, columns[i] = append(row, data.SafeCell(s.Tracks[i].Name)), series(&s.Tracks[i])
	}
	for t := 0; yield(row) && t < len(times); t++ {
		row = append(row[:0], times[t])
		for _, column := range columns {
			row = append(row, cell(column[t]))
		}
	}
}

func (s sheets) decisions(yield func([]string) bool) {
	if !yield([]string{"time", "fill_time", "strategy", "asset", "held", "target"}) {
		return
	}
	fillTimes := each(s.Prices.Assets, s.fillTimes)
	for bar, time := range s.times {
		for _, track := range s.Tracks {
			name := data.SafeCell(track.Name)
			for i, asset := range s.assets {
				if !yield([]string{time, fillTimes[i][bar], name, asset, cell(track.Held[bar][i]), cell(track.Target[bar][i])}) {
					return
				}
			}
		}
	}
}

// fillTimes gives, by bar, when an order placed then first meets a price of the asset, if it ever does.
func (s sheets) fillTimes(asset data.Asset) []string {
	times, next := make([]string, len(s.times)), ""
	for bar := len(times) - 1; bar >= s.Terms.Fill.Delay(); bar-- {
		if !math.IsNaN(asset.Close[bar]) {
			next = s.times[bar]
		}
		times[bar-s.Terms.Fill.Delay()] = next
	}
	return times
}

func (s sheets) forecasts(yield func([]string) bool) {
	if !yield([]string{"time", "name", "var", "cvar", "realised"}) {
		return
	}
	for bar, time := range s.times {
		for _, f := range s.Forecasts {
			if Figure(f.VaR[bar]).Defined() && !yield([]string{time, data.SafeCell(f.Name), cell(f.VaR[bar]), cell(f.CVaR[bar]), cell(f.Realised[bar])}) {
				return
			}
		}
	}
}

func (s sheets) trades(yield func([]string) bool) {
	if !yield([]string{"time", "strategy", "asset", "units", "price", "commission", "slippage", "fee"}) {
		return
	}
	next := make([]int, len(s.Tracks))
	for bar, time := range s.times {
		for i, track := range s.Tracks {
			for ; next[i] < len(track.Trades) && track.Trades[next[i]].Bar == bar; next[i]++ {
				t := track.Trades[next[i]]
				if !yield([]string{time, data.SafeCell(track.Name), s.assets[t.Asset], cell(t.Units), cell(t.Price), cell(t.Commission), cell(t.Slippage), cell(t.Fee)}) {
					return
				}
			}
		}
	}
}
