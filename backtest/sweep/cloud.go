package sweep

import (
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/internal/chart"
)

// A cloud holds the CVaR and the return of every strategy that ran, by its name.
type cloud []swarm

type swarm struct {
	name       string
	subject    bool
	cvar, cagr []float64
}

func (c *cloud) add(s report.Strategy) {
	c.join(swarm{s.Name, s.Role == backtest.Subject, []float64{float64(s.CVaR)}, []float64{float64(s.CAGR)}})
}

func (c *cloud) join(more swarm) {
	i := slices.IndexFunc(*c, func(s swarm) bool { return s.name == more.name })
	if i < 0 {
		i, *c = len(*c), append(*c, swarm{name: more.name})
	}
	s := &(*c)[i]
	s.subject, s.cvar, s.cagr = s.subject || more.subject, append(s.cvar, more.cvar...), append(s.cagr, more.cagr...)
}

// coloursOf gives each strategy one colour for all the charts of a page, the subjects first.
func coloursOf(contests []Contest) map[string]chart.Colour {
	colours := map[string]chart.Colour{backtest.Benchmark: chart.Grey}
	for _, subjects := range []bool{true, false} {
		for _, c := range contests {
			for _, s := range c.cloud {
				if _, taken := colours[s.name]; !taken && s.subject == subjects {
					colours[s.name] = chart.Palette(len(colours) - 1)
				}
			}
		}
	}
	return colours
}

// scatter draws some contests' trials over their rivals, and marks the best of each.
func scatter(colours map[string]chart.Colour, contests ...Contest) chart.Chart {
	var all cloud
	best := chart.Points{Look: chart.Look{Name: "highest Sharpe ratio", Colour: chart.Colour{A: 255}, Weight: chart.Bold}}
	for _, c := range contests {
		best.X, best.Y = append(best.X, float64(c.Best.CVaR)), append(best.Y, float64(c.Best.CAGR))
		for _, s := range c.cloud {
			all.join(s)
		}
	}
	var subjects, rivals []chart.Layer
	for _, s := range all {
		points := chart.Points{Look: chart.Look{Name: s.name, Colour: colours[s.name]}, X: s.cvar, Y: s.cagr}
		switch {
		case s.subject:
			subjects = append(subjects, points)
		case s.name == backtest.Benchmark:
			points.Weight = chart.Bold
			rivals = append(rivals, points)
		default:
			points.Weight = chart.Light
			rivals = append(rivals, points)
		}
	}
	return chart.Chart{
		X:      chart.Axis{Label: "CVaR a bar", Format: chart.Percent, Zero: true},
		Y:      chart.Axis{Label: "Return a year", Format: chart.Percent, Zero: true},
		Layers: slices.Concat([]chart.Layer{best}, subjects, rivals),
	}
}
