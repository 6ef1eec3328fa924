package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/metrics"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/show"
)

const (
	listedDrawdowns = 5
	drawdownHeader  = "strategy,depth,peak,trough,recovered,bars,days"
)

// Drawdown is a fall from a peak of equity, and the way back to it.
type Drawdown struct {
	Strategy string `json:"strategy"`
	Depth    Figure `json:"depth"`
	Peak     string `json:"peak"`
	Trough   string `json:"trough"`
	// Recovered is nil if the test ended first. Bars and Days run from the peak to either.
	Recovered *string `json:"recovered"`
	Bars      int     `json:"bars"`
	Days      int     `json:"days"`
}

// drawdownsOf gives the deepest of each strategy.
func drawdownsOf(record *backtest.Record) []Drawdown {
	times, drawdowns := record.Prices.Times, []Drawdown{}
	for _, track := range record.Tracks {
		falls := metrics.Falls(track.Returns())
		for _, fall := range falls[:min(len(falls), listedDrawdowns)] {
			d := Drawdown{
				Strategy: track.Name, Depth: Figure(fall.Depth), Peak: timeAt(record, fall.Peak), Trough: timeAt(record, fall.Trough),
				Bars: fall.End - fall.Peak, Days: int(times[fall.End].Sub(times[fall.Peak]).Hours() / 24),
			}
			if fall.Recovered {
				d.Recovered = new(timeAt(record, fall.End))
			}
			drawdowns = append(drawdowns, d)
		}
	}
	return drawdowns
}

func (d Drawdown) recovery(otherwise string) string { return *cmp.Or(d.Recovered, &otherwise) }

// drawdownTable is for the first strategy.
func (s *Summary) drawdownTable() show.Table {
	return tableOf(slices.DeleteFunc(slices.Clone(s.Drawdowns), func(d Drawdown) bool { return d.Strategy != s.Strategies[0].Name }),
		columnOf("Peak", "", 0, func(d Drawdown) string { return d.Peak }),
		columnOf("Depth", "", 0, func(d Drawdown) string { return show.Percent(d.Depth, 1) }),
		columnOf("Trough", "", 0, func(d Drawdown) string { return d.Trough }),
		columnOf("Recovered", "", 0, func(d Drawdown) string { return d.recovery("not yet") }),
		columnOf("Bars", "From the peak to the recovery, or to the end", 0, func(d Drawdown) string { return show.Count(d.Bars) }),
		columnOf("Days", "The same in calendar days", 0, func(d Drawdown) string { return show.Count(d.Days) }),
	)
}

func (s *Summary) drawdownRows(yield func([]string) bool) {
	row := strings.Split(drawdownHeader, ",")
	for i := 0; yield(row) && i < len(s.Drawdowns); i++ {
		d := s.Drawdowns[i]
		row = []string{data.SafeCell(d.Strategy), d.Depth.Cell(), d.Peak, d.Trough, d.recovery(""), strconv.Itoa(d.Bars), strconv.Itoa(d.Days)}
	}
}
