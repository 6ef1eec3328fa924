package sweep

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/internal/show"
)

// mostLines is the longest list that a terminal is given.
const mostLines = 20

// WriteText writes the selection with the strongest evidence, and a line for each of the others.
func (s *Summary) WriteText(w io.Writer) error {
	blocks, ranked := []string{show.Lines(s.headline())}, s.ranked()
	if len(ranked) > 1 {
		blocks = append(blocks, selectionTable(ranked[:min(len(ranked), mostLines)]).Text()+omitted(len(ranked)))
	}
	if len(ranked) > 0 {
		c := &ranked[0]
		blocks = append(blocks, show.Lines(c.title(), c.winner()), c.table().Text(), show.Paragraphs(c.bias(), c.Verdict))
	}
	return show.Blocks(w, append(blocks, bullets("Failed", s.failureLines()), bullets("Notes", s.Notes))...)
}

func bullets(title string, lines []string) string {
	return show.Bullets(title, lines[:min(len(lines), mostLines)]) + omitted(len(lines))
}

func omitted(lines int) string {
	if lines <= mostLines {
		return ""
	}
	return fmt.Sprintf("%s has %s more.\n", PageFile, show.Count(lines-mostLines))
}

func (c *Selection) title() string {
	return fmt.Sprintf("%s, %s to %s, %s bars", c.Name, c.Period.From, c.Period.To, show.Count(c.Period.Bars))
}

func (c *Selection) winner() string {
	return withDetail(fmt.Sprintf("Highest Sharpe ratio of %s: trial %d", counted(c.Candidates, "candidate"), c.Best.Trial), c.choices) + "."
}

func (c *Selection) bias() string {
	var sentences []string
	if c.DeflatedSharpe.Defined() {
		sentences = append(sentences, fmt.Sprintf("Deflated Sharpe ratio: %s confidence that the true ratio is above %s, the best to expect by luck.",
			show.Percent(c.DeflatedSharpe, 1), show.Number(c.LuckiestSharpe, 2)))
	}
	if c.Overfitting.Defined() {
		sentences = append(sentences, fmt.Sprintf("Probability of backtest overfitting: %s.", show.Percent(c.Overfitting, 0)))
	}
	return strings.Join(sentences, " ")
}

// table sets the best strategy beside its rivals.
func (c *Selection) table() show.Table {
	table := show.Table{Columns: []show.Column{
		{Name: "Strategy"}, {Name: "CAGR"}, {Name: "Sharpe"}, {Name: "CVaR"}, {Name: "Max DD"}, {Name: "Exposure"}, {Name: "Turnover", Spare: 1},
	}}
	decimals := show.LossDecimals(c.benchmark().CVaR)
	for i, s := range slices.Concat([]report.Strategy{c.Best.Strategy}, c.Rivals) {
		table.Rows = append(table.Rows, show.Row{Strong: i == 0, Cells: []string{
			s.Name, show.Percent(s.CAGR, 1), show.Number(s.Sharpe, 2), show.Percent(s.CVaR, decimals),
			show.Percent(s.MaxDrawdown, 1), show.Number(s.Exposure, 2), show.Number(s.Turnover, 1),
		}})
	}
	return table
}

func selectionTable(selections []Selection) show.Table {
	table := show.Table{Columns: []show.Column{
		{Name: "Data"},
		{Name: "Trial", Help: "The trial with the highest Sharpe ratio"},
		{Name: "Sharpe"},
		{Name: "Holding", Help: "The Sharpe ratio of " + backtest.Benchmark, Spare: 1},
		{Name: "Deflated", Help: "Deflated Sharpe ratio"},
		{Name: "Overfit", Help: "Probability of backtest overfitting"},
		{Name: "p", Help: "The chance of such a result by luck, allowing for all that the plan tried", Spare: 2},
		{Name: "Significant"},
	}}
	for _, c := range selections {
		table.Rows = append(table.Rows, show.Row{Strong: c.Significant, Cells: []string{
			c.Name, fmt.Sprint(c.Best.Trial), show.Number(c.Best.Sharpe, 2), show.Number(c.benchmark().Sharpe, 2),
			show.Percent(c.DeflatedSharpe, 1), show.Percent(c.Overfitting, 0), show.P(c.AdjustedP), yesOrNo(c.Significant),
		}})
	}
	return table
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
