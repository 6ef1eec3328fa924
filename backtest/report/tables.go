package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/internal/show"
)

// column says how to head and word one figure of a row.
type column[T any] struct {
	show.Column
	cell func(T) string
}

// columnOf takes a spare of 0 for a column that a terminal always shows.
func columnOf[T any](name, help string, spare int, cell func(T) string) column[T] {
	return column[T]{show.Column{Name: name, Help: help, Spare: spare}, cell}
}

func tableOf[T any](rows []T, columns ...column[T]) show.Table {
	table := show.Table{Rows: make([]show.Row, len(rows))}
	for _, c := range columns {
		table.Columns = append(table.Columns, c.Column)
		for i, row := range rows {
			table.Rows[i].Cells = append(table.Rows[i].Cells, c.cell(row))
		}
	}
	return table
}

// loss words all losses a bar with the same decimals, which suit the limit.
func (s *Summary) loss(f Figure) string { return show.Percent(f, show.LossDecimals(s.CVaRLimit)) }

const hindsightMark = "*"

func (s *Summary) strategyTable() show.Table {
	table := s.resultsTable(s.Strategies)
	for i := range table.Rows {
		table.Rows[i].Strong = s.isSubject(i)
	}
	return table
}

func (s *Summary) seedTable() show.Table {
	table := s.resultsTable(s.Seeds)
	table.Columns[0].Name = "Network"
	for i, row := range table.Rows {
		row.Cells[0] = strconv.Itoa(i + 1)
	}
	return table
}

func (s *Summary) resultsTable(strategies []Strategy) show.Table {
	short := s.Period.underAYear()
	return tableOf(strategies,
		columnOf("Strategy", "", 0, func(r Strategy) string { return r.Name + either(r.Role == backtest.Hindsight, hindsightMark, "") }),
		columnOf(either(short, "Return", "CAGR"), either(short, "Over the whole period", "Compound return a year"), 0, func(r Strategy) string { return s.growth(&r) }),
		columnOf("Sharpe", "Return above cash, over volatility", 0, func(r Strategy) string { return show.Number(r.Sharpe, 2) }),
		columnOf("CVaR", "Mean loss a bar in the tail", 0, func(r Strategy) string { return s.loss(r.CVaR) }),
		columnOf("Max DD", "Deepest fall from a peak", 0, func(r Strategy) string { return show.Percent(r.MaxDrawdown, 1) }),
		columnOf("Exposure", "Mean gross position, as a share of equity", 0, func(r Strategy) string { return show.Number(r.Exposure, 2) }),
		columnOf("Turnover", "Times the equity traded in a year", 1, func(r Strategy) string { return show.Number(r.Turnover, 1) }),
		columnOf("Worst yr", "Greatest loss in a calendar year", 2, func(r Strategy) string { return show.Percent(orUndefined(r.WorstYear), 1) }),
		columnOf("Worst 12m", "Greatest loss over any twelve months", 3, func(r Strategy) string { return show.Percent(orUndefined(r.Worst12Months), 1) }),
		columnOf("Vol", "Standard deviation a year", 4, func(r Strategy) string { return show.Percent(r.Volatility, 1) }),
		columnOf("Sortino", "Return above cash, over downside deviation", 5, func(r Strategy) string { return show.Number(r.Sortino, 2) }),
		columnOf("Calmar", "CAGR over the deepest drawdown", 7, func(r Strategy) string { return show.Number(r.Calmar, 2) }),
		columnOf("VaR", "The loss at which the tail of bars begins", 6, func(r Strategy) string { return s.loss(r.VaR) }),
		columnOf("Worst bar", "Largest loss on one bar", 8, func(r Strategy) string { return show.Percent(r.WorstLoss, 1) }),
		columnOf("Costs", "Money paid over the period", 9, func(r Strategy) string { return show.Count(int(math.Round(float64(r.Costs)))) }),
		columnOf("PSR", "Confidence that the true Sharpe ratio is above zero", 10, func(r Strategy) string { return show.Percent(r.ProbabilisticSharpe, 1) }),
	)
}

// strategyFootnotes explain what a row of figures cannot.
func (s *Summary) strategyFootnotes() (notes []string) {
	var hindsight, idle, ruined []string
	for _, strategy := range s.Strategies {
		if strategy.Role == backtest.Hindsight {
			hindsight = append(hindsight, strategy.Name)
		}
		if strategy.RuinedAt != "" {
			ruined = append(ruined, strategy.Name)
		}
		if strategy.Trades == 0 {
			idle = append(idle, strategy.Name)
		}
	}
	notes = clausesOf(
		clause{hindsightMark + " Hindsight: %s uses a figure known only at the end.", hindsight},
		clause{"%s never traded.", idle},
		clause{"%s ended in ruin, whatever the ratios suggest.", ruined})
	if len(s.Seeds) > 1 {
		notes = append(notes, fmt.Sprintf("Each of the %d seeds alone: Sharpe %s, CVaR %s.", len(s.Seeds),
			spread(s.Seeds, func(r Strategy) Figure { return r.Sharpe }, func(f Figure) string { return show.Number(f, 2) }),
			spread(s.Seeds, func(r Strategy) Figure { return r.CVaR }, s.loss)))
	}
	return notes
}

func spread(seeds []Strategy, figure func(Strategy) Figure, word func(Figure) string) string {
	low, high := Figure(math.Inf(1)), Figure(math.Inf(-1))
	for _, seed := range seeds {
		if f := figure(seed); f.Defined() {
			low, high = min(low, f), max(high, f)
		}
	}
	if word(low) == word(high) {
		return word(low)
	}
	return word(low) + " to " + word(high)
}

func (s *Summary) forecastTable() show.Table {
	table := tableOf(s.Forecasts,
		columnOf("Forecaster", "", 0, func(r Forecast) string { return r.Name }),
		columnOf("Bars", "Bars scored", 4, func(r Forecast) string { return show.Count(r.Bars) }),
		columnOf("Breaches", "Share of bars that lost more than the VaR", 0, func(r Forecast) string { return show.Percent(r.BreachRate, 1) }),
		columnOf("Kupiec p", "Tests the breach rate", 0, func(r Forecast) string { return show.P(r.KupiecP) }),
		columnOf("Indep. p", "Christoffersen's test that breaches do not cluster", 2, func(r Forecast) string { return show.P(r.ChristoffersenP) }),
		columnOf("ES ratio", "Realised over forecast loss on breach bars", 0, func(r Forecast) string { return show.Number(r.ESRatio, 2) }),
		columnOf("ES p", "Acerbi and Székely's test of what was lost beyond the VaR", 0, func(r Forecast) string { return show.P(r.ESP) }),
		columnOf("Pinball", "Quantile loss; lower is better", 0, func(r Forecast) string { return pinball(r.Pinball) }),
		columnOf("FZ0", "Joint loss of VaR and CVaR; lower is better", 1, func(r Forecast) string { return show.Number(r.FZ0, 3) }),
		columnOf("DM p", "Diebold-Mariano test that its pinball loss equals the first row's", 3, func(r Forecast) string {
			if r.Comparison == nil {
				return show.Missing
			}
			return show.P(r.Comparison.DieboldMarianoP)
		}),
	)
	if len(table.Rows) > 0 {
		table.Rows[0].Strong = true
	}
	return table
}

// pinball keeps four digits, since rivals differ in the third.
func pinball(loss Figure) string {
	if !(loss > 0) {
		return show.Number(loss, 6)
	}
	return show.Number(loss, max(3-int(math.Floor(math.Log10(float64(loss)))), 0))
}

func (s *Summary) comparisonTable(subject string) show.Table {
	rows := slices.DeleteFunc(slices.Clone(s.Comparisons), func(c Comparison) bool { return c.Strategy != subject })
	columns := []column[Comparison]{columnOf(subject+" minus", "", 0, func(c Comparison) string { return c.Against })}
	for i, words := range []struct {
		name   string
		figure func(Figure) string
	}{
		{"Sharpe", func(f Figure) string { return show.Number(f, 2) }},
		{"CVaR", s.loss},
		{"Max DD", func(f Figure) string { return show.Percent(f, 1) }},
	} {
		signed := func(f Figure) string { return show.Signed(words.figure(f)) }
		columns = append(columns,
			columnOf(words.name, "", 0, func(c Comparison) string { return signed(c.of(measures[i]).Estimate) }),
			columnOf("95% interval", "", 0, func(c Comparison) string {
				d := c.of(measures[i])
				return either(d.Low.Defined(), signed(d.Low)+" to "+signed(d.High), show.Missing)
			}),
			columnOf("Finding", "", 0, func(c Comparison) string { return string(c.of(measures[i]).Finding) }))
	}
	return tableOf(rows, columns...)
}

func (s *Summary) yearTable() show.Table {
	first := s.Strategies[0].Name
	columns := []column[Year]{
		columnOf("Year", "", 0, func(y Year) string { return strconv.Itoa(y.Year) }),
		columnOf("Bars", "", 0, func(y Year) string { return show.Count(y.Bars) }),
		columnOf("CVaR", "Of "+first, 0, func(y Year) string { return s.loss(y.CVaR[first]) }),
		columnOf("Breaches", "Of the agent's VaR", 0, func(y Year) string { return show.Percent(y.BreachRate, 1) }),
	}
	for _, strategy := range s.Strategies {
		columns = append(columns, columnOf(strategy.Name, "", 0, func(y Year) string { return show.Signed(show.Percent(y.Returns[strategy.Name], 1)) }))
	}
	return tableOf(s.Years, columns...)
}
