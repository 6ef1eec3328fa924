package sweep

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drl-trade/drl-trade/internal/page"
	"github.com/drl-trade/drl-trade/internal/show"
)

// mostDrawn is the number of selections that get a chart of their own.
const mostDrawn = 12

func (s *Summary) writeHTML(w io.Writer) error {
	ranked := s.ranked()
	return page.Page{
		Kind: "Sweep", Title: filepath.Base(s.plan.path), Subtitles: []string{s.headline()}, Cards: cards(ranked),
		Sections: []page.Section{
			{Title: "All trials", Blocks: s.overviewBlocks(ranked)},
			{Title: "Best trial", Blocks: s.selectionBlocks(ranked)},
			{Title: "Failed", Blocks: listBlocks(s.failureLines())},
			{Title: "Notes", Blocks: listBlocks(s.Notes)},
			{Title: "Plan", Blocks: []page.Block{{Facts: s.plan.facts()}}},
		},
		Footer: fmt.Sprintf("drl-trade %s, build %.12s. A backtest describes the past and promises nothing.", s.Version, s.Build),
	}.Write(w)
}

func cards(ranked []Selection) []page.Card {
	if len(ranked) == 0 {
		return nil
	}
	c := ranked[0]
	return []page.Card{
		{Label: "Sharpe ratio", Value: show.Number(c.Best.Sharpe, 2), Detail: fmt.Sprintf("trial %d, %s", c.Best.Trial, c.Name)},
		{Label: "Deflated Sharpe ratio", Value: show.Percent(c.DeflatedSharpe, 1), Detail: "luck would give " + show.Number(c.LuckiestSharpe, 2)},
		{Label: "Overfitting", Value: show.Percent(c.Overfitting, 0), Detail: "50% is a coin's toss"},
		{Label: "Significant", Value: yesOrNo(c.Significant), Detail: "p " + show.P(c.AdjustedP)},
	}
}

func (s *Summary) overviewBlocks(ranked []Selection) (blocks []page.Block) {
	if len(ranked) > 1 {
		blocks = append(blocks, page.Block{Table: new(selectionTable(ranked)), Caption: "The best trial on each data set and period, the strongest evidence first."})
	}
	if len(ranked) > 0 {
		blocks = append(blocks, page.Block{Figures: []page.Figure{s.figure(ranked...)}})
	}
	return blocks
}

func (s *Summary) selectionBlocks(ranked []Selection) (blocks []page.Block) {
	for _, c := range ranked[:min(len(ranked), mostDrawn)] {
		block := page.Block{Heading: c.title(), Paragraphs: []string{c.winner(), c.Verdict}, Table: new(c.table()), Caption: c.bias()}
		if len(ranked) > 1 {
			block.Figures = []page.Figure{s.figure(c)}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func (s *Summary) figure(selections ...Selection) page.Figure {
	caption := "A point for each trial and strategy, after costs. Higher and further left is better."
	if slices.Contains(s.plan.gridKeys(), "alpha") {
		caption += " Each CVaR is at its own trial's alpha."
	}
	return page.Figure{Heading: "Return against CVaR", Caption: caption, Chart: scatter(coloursOf(s.Selections), selections...), Height: 420}
}

func listBlocks(lines []string) []page.Block {
	if len(lines) == 0 {
		return nil
	}
	return []page.Block{{List: lines}}
}

func (p *Plan) facts() (facts []page.Fact) {
	const listed = 30
	for _, a := range p.axes {
		var labels []string
		for _, v := range a.values[:min(len(a.values), listed)] {
			labels = append(labels, v.label)
		}
		if len(a.values) > listed {
			labels = append(labels, show.Count(len(a.values)-listed)+" more")
		}
		facts = append(facts, page.Fact{Name: a.name, Value: strings.Join(labels, " | ")})
	}
	return facts
}
