package study

import (
	"math"
	"slices"
	"testing"

	"github.com/drl-trade/drl-trade/backtest/inputs"
	"github.com/drl-trade/drl-trade/data"
)

func TestTrainingWeighsDatedRates(t *testing.T) {
	for _, agent := range []string{"qrdqn", "d4pg"} {
		for rate, invests := range map[float64]bool{0: true, 9: false} {
			in, err := inputs.Files{Options: data.Options{To: "1987-12-31"}}.Load(nil)
			if err != nil {
				t.Fatal(err)
			}
			// Oil rose over these bars, but by less than a rate of 900% pays.
			in.Prices = in.Prices.Slice(140, 400)
			in.Prices.CashRates = slices.Repeat([]float64{rate}, in.Prices.Len())
			s := Study{Inputs: in, Settings: DefaultSettings()}
			s.Settings.Agent, s.Settings.Seeds, s.Settings.PriorYears, s.Settings.Tuning = agent, 1, 0, map[string]string{"steps": "50"}
			model, err := s.Train(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			s.Settings = model.Settings
			answer, err := s.Signal(model, Holding{Fractions: map[string]float64{"": 0}})
			if err != nil {
				t.Fatal(err)
			}
			if target := answer.Targets[in.Prices.Assets[0].Name]; math.IsNaN(target) || (target > 0.01) != invests {
				t.Errorf("at a rate of %g, %s holds %g", rate, agent, target)
			}
		}
	}
}
