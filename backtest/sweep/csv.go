package sweep

import (
	"math"
	"slices"
	"strconv"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/data"
)

// The columns of results.csv that follow the trial's number and its values in the grid.
var resultColumns = []string{
	"strategy", "role", "period_from", "period_to", "bars", "limit",
	"cagr", "volatility", "sharpe", "sortino", "calmar", "max_drawdown", "var", "cvar",
	"exposure", "turnover", "costs", "breach_rate", "pinball",
}

func (p *Plan) header() []string {
	return slices.Concat([]string{"trial"}, p.gridKeys(), resultColumns)
}

func (p *Plan) rows(trial int, r *result) (rows [][]string) {
	lead := []string{strconv.Itoa(trial + 1)}
	for _, label := range p.gridValues(trial) {
		// A negative number is no formula, and must stay a number.
		if number, err := strconv.ParseFloat(label, 64); err != nil || report.Figure(number).Cell() != label {
			label = data.SafeCell(label)
		}
		lead = append(lead, label)
	}
	for _, s := range r.Strategies {
		breachRate, pinball := report.Figure(math.NaN()), report.Figure(math.NaN())
		if s.Forecast != nil {
			breachRate, pinball = s.Forecast.BreachRate, s.Forecast.Pinball
		}
		cells := slices.Concat(lead, []string{data.SafeCell(s.Name), string(s.Role), r.Period.From, r.Period.To, strconv.Itoa(r.Period.Bars)})
		for _, figure := range []report.Figure{
			report.Figure(r.CVaRLimit), s.CAGR, s.Volatility, s.Sharpe, s.Sortino, s.Calmar, s.MaxDrawdown, s.VaR, s.CVaR,
			s.Exposure, s.Turnover, s.Costs, breachRate, pinball,
		} {
			cells = append(cells, figure.Cell())
		}
		rows = append(rows, cells)
	}
	return rows
}
