package report

import (
	"fmt"
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/internal/chart"
	"github.com/drl-trade/drl-trade/internal/page"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/risk/budget"
)

// budgetBlocks draws the first subject that keeps the budget, or else the first strategy.
func (v view) budgetBlocks() []page.Block {
	if v.Budget == nil {
		return nil
	}
	track := &v.record.Tracks[max(0, slices.IndexFunc(v.Strategies, func(s Strategy) bool { return s.Budgeted && s.Role == backtest.Subject }))]
	statuses, _ := v.record.Against(v.Budget.Budget, track)
	blocks := []page.Block{
		{Table: new(v.budgetTable()), Caption: fmt.Sprintf("The first and the last %[1]s count though they may be tested in part. "+
			"Simulated is the chance of passing the budget in a %[1]s, on paths that the policy was not tuned on.", v.Budget.Per)},
		figureBlock(v.floorFigure(track, statuses)), figureBlock(v.usedFigure(statuses)),
	}
	if len(v.record.Budget.Map) > 0 {
		blocks = append(blocks, figureBlock(v.mapFigure()))
	}
	return blocks
}

func (v view) floorFigure(track *backtest.Track, statuses []budget.Status) page.Figure {
	return page.Figure{
		Heading: "Equity above its floor", Height: 340, Caption: "At the floor the budget is spent.",
		Chart: chart.Chart{X: timeAxis, Y: chart.Axis{Log: track.RuinedAt == 0}, Layers: []chart.Layer{
			chart.Line{Look: chart.Look{Name: track.Name, Colour: chart.Palette(0)}, X: v.times, Y: track.Equity},
			chart.Line{Look: chart.Look{Name: "floor", Colour: chart.Alert, Weight: chart.Light}, X: v.times, Y: each(statuses, func(s budget.Status) float64 { return s.Floor })},
		}},
	}
}

func (v view) usedFigure(statuses []budget.Status) page.Figure {
	caption := "The fall from the highest equity of the last %s."
	if v.Budget.Kind == budget.Loss {
		caption = "The loss since the %s began. A gain shows as none."
	}
	return page.Figure{
		Heading: "Budget used", Height: 240, Caption: fmt.Sprintf(caption, v.Budget.Per),
		Chart: chart.Chart{X: timeAxis, Y: percentAxis, Layers: []chart.Layer{
			chart.Line{Look: chart.Look{Name: "used", Colour: chart.Palette(0), Weight: chart.Light}, X: v.times, Y: each(statuses, func(s budget.Status) float64 { return max(0, s.Used) })},
			chart.Rule{Look: chart.Look{Name: "budget", Colour: chart.Alert, Dashed: true}, At: v.Budget.Limit},
		}},
	}
}

func (v view) mapFigure() page.Figure {
	var layers []chart.Layer
	for i, curve := range v.record.Budget.Map {
		look := chart.Look{Name: "volatility " + show.Percent(curve.Volatility, 0), Colour: chart.Palette(i)}
		layers = append(layers, chart.Line{Look: look, X: curve.Left, Y: curve.High, Low: curve.Low, High: curve.High})
	}
	return page.Figure{
		Heading: "The policy", Height: 360,
		Caption: fmt.Sprintf("The position halfway through a %s, by the budget left and the forecast yearly volatility. "+
			"It sells down to the line, buys up to the foot of the shading, and does not trade in between.", v.Budget.Per),
		Chart: chart.Chart{
			X: chart.Axis{Label: "Budget left", Format: chart.Percent, Zero: true}, Y: chart.Axis{Label: "Position", Format: chart.Percent, Zero: true}, Layers: layers,
		},
	}
}

func (v view) budgetCard(subject *Strategy) page.Card {
	return page.Card{
		Label: "Worst " + string(v.Budget.Per), Value: show.Percent(subject.WorstPeriod, 1),
		Detail: "budget " + show.Exact(v.Budget.Limit),
	}
}
