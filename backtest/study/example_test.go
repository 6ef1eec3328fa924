package study_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"time"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// volatilityCap takes the highest mean among the positions whose next bar is calm enough.
type volatilityCap struct{ most float64 }

func (v volatilityCap) Choose(choices []risk.Choice) int {
	return risk.Best(choices, func(c risk.Choice) float64 {
		if c.NextBar.StdDev() > v.most {
			return math.Inf(-1)
		}
		return c.Return.Mean() - c.Cost
	})
}

func Example_ownRule() {
	prices, err := data.Load(nil, data.Options{To: "1995-12-31"}) // No paths: the built-in sample.
	if err != nil {
		log.Fatal(err)
	}
	settings := study.DefaultSettings()
	settings.Rules = map[string]risk.Rule{"calm": volatilityCap{most: 0.005}}
	settings.Policies = []string{"calm"}
	settings.Seeds, settings.Tuning = 1, map[string]string{"steps": "100"} // Small, to be quick.

	record, err := study.Study{Inputs: study.Inputs{Prices: prices}, Settings: settings}.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	mine := report.Summarise(record).Strategies[0]
	fmt.Printf("%s moved by %.1f%% a bar\n", mine.Name, 100*float64(mine.Volatility)/math.Sqrt(record.BarsPerYear))
	// Output: qrdqn-calm moved by 0.5% a bar
}

func Example_ownFeature() {
	prices, err := data.Load(nil, data.Options{To: "1989-12-31"})
	if err != nil {
		log.Fatal(err)
	}
	friday := market.NewColumn("friday", prices, func(past *data.Prices, _ int) float64 {
		if past.Times[past.Len()-1].Weekday() == time.Friday {
			return 1
		}
		return 0
	})
	settings := study.DefaultSettings()
	settings.Seeds, settings.Tuning = 1, map[string]string{"steps": "100"}

	inputs := study.Inputs{Prices: prices, Features: []market.Column{friday}}
	record, err := study.Study{Inputs: inputs, Settings: settings}.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record.Forecasts[0].Name, "is held against", record.Forecasts[1].Name)
	// Output: qrdqn is held against qrdqn-prices-only
}
