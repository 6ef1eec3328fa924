package study_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// monthly is the budget of these tests. They share its tuning.
var monthly = []string{"--loss-budget=2%", "--per=month", "--seeds=1"}

// equityOf writes a track's equity as a user's file.
func equityOf(t *testing.T, record *backtest.Record) *data.Table {
	text := "date,equity\n"
	for bar, equity := range record.Tracks[0].Equity {
		text += fmt.Sprintf("%s,%v\n", record.Prices.Times[bar].Format(time.DateOnly), equity)
	}
	path := filepath.Join(t.TempDir(), "equity.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return must(data.LoadTable(path, data.Options{}))
}

// pair adds a second asset, whose returns are the first's from the other end.
func pair(prices *data.Prices) *data.Prices {
	returns := market.Returns(prices.Assets[0])
	other := withReturns(prices, func(bar int, _ float64) float64 { return returns[len(returns)-bar] }).Assets[0]
	other.Name = "another"
	return must(data.New(prices.Times, prices.Assets[0], other))
}

func TestSignalWithTheBacktestsEquityGivesItsDecision(t *testing.T) {
	const trained, bars = 400, 470
	for _, prices := range []*data.Prices{stormy(bars), pair(stormy(bars))} {
		model := must(quick(prices.Slice(0, trained), monthly...).Train(t.Context()))
		record, saved := must(using(model, prices).Test(t.Context(), model)), reloaded(t, model)
		track, equity := record.Tracks[0], equityOf(t, record)
		if !strings.HasSuffix(track.Name, "-budget") || track.Limited || len(track.Trades) < 5 {
			t.Fatalf("%+v made %d trades", track.Entry, len(track.Trades))
		}
		for row := 0; row < len(track.Target); row += 6 {
			s, held := using(saved, prices.Slice(trained-1-row, trained+row+1)), map[string]float64{}
			for asset, name := range prices.Names() {
				held[name] = track.Held[row][asset]
			}
			s.Spending.Equity = equity
			signal := must(s.Signal(saved, study.Holding{Fractions: held}))
			for asset, name := range prices.Names() {
				if want := track.Target[row][asset]; signal.Targets[name] != want {
					t.Fatalf("%s, row %d: %s has a target of %g, want %g", track.Name, row, name, signal.Targets[name], want)
				}
			}
		}
	}
}

func TestABudgetStopsASlideAndAGapSpendsIt(t *testing.T) {
	const slide, gap = 300, 400
	prices := withReturns(stormy(450), func(bar int, r float64) float64 {
		switch {
		case bar >= slide && bar < slide+40:
			return -0.01
		case bar == gap:
			return -0.4
		}
		return r
	})
	record := must(quick(prices, monthly...).Run(t.Context()))
	crash := record.Prices.Search(prices.Times[gap])
	for _, name := range []string{"qrdqn-budget", "cppi"} {
		track := trackOf(t, record, name)
		statuses, periods := record.Against(record.Budget.Budget, track)
		for _, period := range periods {
			if gapped := record.Budget.Per.Name(period.Start) == record.Budget.Per.Name(prices.Times[gap]); period.Over != gapped {
				t.Errorf("%s lost %g from %v", name, period.Loss, period.Start)
			}
		}
		renewal := record.Prices.Search(statuses[crash].Renews)
		if invested := slices.IndexFunc(track.Target[crash:], func(target []float64) bool { return target[0] > 0 }); crash+invested != renewal {
			t.Errorf("%s left cash %d bars after the gap, want %d", name, invested, renewal-crash)
		}
	}
}

func TestAStatedLimitBindsBesideTheBudget(t *testing.T) {
	record := must(quick(stormy(400), append(monthly, "--cvar-limit=0.3%")...).Run(t.Context()))
	most := 0.0
	for bar, target := range record.Tracks[0].Target {
		most = max(most, target[0]*record.Forecasts[0].CVaR[bar])
	}
	if !record.Tracks[0].Limited || !(most > 0.0025 && most <= 0.003) {
		t.Errorf("the greatest forecast CVaR was %g", most)
	}
}

func TestABudgetNeverAddsToTargetsAndFollowsTheirSign(t *testing.T) {
	s := quick(stormy(400), append(monthly, "--short")...)
	targets := make([]float64, 400)
	for bar := range targets {
		targets[bar] = []float64{1, 0, -1, 0.05}[bar/10%4]
	}
	s.Inputs.Targets = [][]float64{targets}
	record := must(s.Run(t.Context()))
	for row, sized := range trackOf(t, record, "yours-budget").Target {
		given := targets[400-record.Prices.Len()+row]
		if share := sized[0] / given; sized[0] != 0 && !(share > 0 && share <= 1+1e-6) || row == 20 && math.Abs(share) < 0.1 {
			t.Fatalf("row %d: %g for a target of %g", row, sized[0], given)
		}
	}
}

func TestAHaltedHoldingUsesUpTheBudget(t *testing.T) {
	prices := pair(stormy(420))
	model := must(quick(prices.Slice(0, 400), monthly...).Train(t.Context()))
	for bar := 405; bar < 420; bar++ {
		prices.Assets[1].Close[bar] = math.NaN()
	}
	listed := prices.Assets[0].Name
	target := func(halted float64) map[string]float64 {
		s := using(model, prices)
		s.Spending.Used = new(0.01)
		return must(s.Signal(model, study.Holding{Fractions: map[string]float64{"another": halted}})).Targets
	}
	if free, stuck := target(0), target(0.6); !(free[listed] > 0) || stuck[listed] != 0 || stuck["another"] != 0.6 {
		t.Errorf("%v with nothing halted, and %v with 60%%", free, stuck)
	}
}
