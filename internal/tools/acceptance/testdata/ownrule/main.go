// Command ownrule stands for a user's module: it runs a study with a rule of its own.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/drl-trade/drl-trade/backtest/inputs"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/risk"
)

// half takes the most risk that is at most half of the most on offer.
type half struct{}

func (half) Choose(choices []risk.Choice) int {
	most := 0.0
	for _, c := range choices {
		most = max(most, c.NextBar.Variance())
	}
	chosen, taken := 0, -1.0
	for i, c := range choices {
		if variance := c.NextBar.Variance(); variance > taken && variance <= most/4 {
			chosen, taken = i, variance
		}
	}
	return chosen
}

func main() {
	inputs, err := inputs.Files{}.Load(nil)
	if err != nil {
		log.Fatal(err)
	}
	settings := study.DefaultSettings()
	settings.Seeds, settings.Policies, settings.Rules = 1, []string{"half"}, map[string]risk.Rule{"half": half{}}
	record, err := study.Study{Inputs: inputs, Settings: settings}.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	result := report.Measure(record, &record.Tracks[0])
	fmt.Printf("%s %.1f\n", result.Name, result.Exposure)
}
