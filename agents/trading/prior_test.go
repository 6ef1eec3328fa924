package trading

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/market/sim"
)

func TestSharpesAreBelievedOnlyBeyondChance(t *testing.T) {
	s := Prior{BarsPerYear: 250, Years: 10}
	counts := []float64{2500, 2500, 2500}
	// Ten years weigh as much as the prior of 0, and gaps of one standard error are chance.
	ordinary := s.shrinkSharpes([]float64{50, 100, 150}, counts)
	if !floats.EqualApprox(ordinary.each, []float64{0.02, 0.02, 0.02}, 1e-12) || ordinary.trust != 0 {
		t.Errorf("ordinary records give %+v", ordinary)
	}
	striking := s.shrinkSharpes([]float64{500, 1000, 1500}, counts)
	if floats.Distance(striking.each, []float64{0.2, 0.4, 0.6}, math.Inf(1)) > 0.005 || striking.trust < 0.98 {
		t.Errorf("striking records give %+v", striking)
	}
}

// BenchmarkPortfolioUpdate times one update of d4pg-cvar with the default settings.
func BenchmarkPortfolioUpdate(b *testing.B) {
	var smallest float64
	for _, assets := range []int{20, 200} {
		b.Run(fmt.Sprint(assets, "-assets"), func(b *testing.B) {
			walk := sim.DefaultRandomWalk()
			walk.Count = assets
			prices, err := sim.Generate(walk, 2500, 1)
			if err != nil {
				b.Fatal(err)
			}
			settings := DefaultSettings().Resolved(prices)
			plan, err := settings.plan(Spec{Agent: "d4pg", Policy: "cvar"})
			if err != nil {
				b.Fatal(err)
			}
			dataset, err := portfolioFamily{}.prepare(market.History{Prices: prices}, 0, settings.trainSpec(plan, tradingDays, 0))
			if err != nil {
				b.Fatal(err)
			}
			training := dataset.training(0)
			training.Settings.Steps = b.N
			b.ReportAllocs()
			b.ResetTimer()
			if _, err := agents.Train(b.Context(), training); err != nil {
				b.Fatal(err)
			}
			if each := b.Elapsed().Seconds() / float64(b.N); assets == 20 {
				smallest = each
			} else if smallest > 0 {
				b.ReportMetric(each/smallest, "times-20-assets")
			}
		})
	}
}
