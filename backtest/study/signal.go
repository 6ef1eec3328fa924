package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// Signal is the position to take after the last bar, and why.
type Signal struct {
	// Time is the bar at whose close the decision is made.
	Time string `json:"time"`
	// Fill says when to trade.
	Fill     string `json:"fill"`
	Strategy string `json:"strategy"`
	// Held and Targets are fractions of equity, by asset. Equal ones need no order.
	Held    map[string]float64 `json:"held"`
	Targets map[string]float64 `json:"targets"`
	// Value is the account's equity. It is undefined, and Orders nil, unless the holdings were given in units.
	Value  report.Figure `json:"value"`
	Orders []Order       `json:"orders,omitzero"`

	// VaR and CVaR are the losses of the targets over one bar, and HeldVaR and HeldCVaR those of what is held.
	VaR       report.Figure `json:"var"`
	CVaR      report.Figure `json:"cvar"`
	HeldVaR   report.Figure `json:"held_var"`
	HeldCVaR  report.Figure `json:"held_cvar"`
	Alpha     float64       `json:"alpha"`
	CVaRLimit float64       `json:"cvar_limit"`
	// MarketRisk is the standard deviation of the targets' next return, and
	// ModelDoubt that of their VaR between the networks.
	MarketRisk report.Figure `json:"market_risk"`
	ModelDoubt report.Figure `json:"model_doubt"`
	// Unfamiliar is true if the state is unlike those trained on.
	Unfamiliar bool `json:"unfamiliar"`

	// Assets gives the order of each option's positions.
	Assets  []string    `json:"assets"`
	Options []Option    `json:"actions"`
	Model   ModelRecord `json:"model"`
	Notes   []string    `json:"notes"`

	// limited is true if the strategy aims to keep within CVaRLimit.
	limited bool
}

// Option is one action that the rule weighed. Z is the discounted return that follows it.
type Option struct {
	// Label names the option where its positions do not speak for themselves.
	Label     string        `json:"label,omitempty"`
	Positions []float64     `json:"positions"`
	Cost      float64       `json:"cost"`
	MeanZ     report.Figure `json:"mean_z"`
	SpreadZ   report.Figure `json:"sd_z"`
	VaR       report.Figure `json:"var"`
	CVaR      report.Figure `json:"cvar"`
	// Score is what the rule maximises, if it says.
	Score     report.Figure `json:"score"`
	OverLimit bool          `json:"over_limit"`
	Chosen    bool          `json:"chosen"`
}

func newOption(positions []float64, choice risk.Choice, seen foresight, rule risk.Rule) Option {
	option := Option{
		Positions: slices.Clone(positions), Cost: choice.Cost,
		MeanZ: report.Figure(choice.Return.Mean()), SpreadZ: report.Figure(choice.Return.StdDev()),
		VaR: report.Figure(seen.VaR), CVaR: report.Figure(seen.CVaR), Score: report.Figure(math.NaN()),
	}
	if math.IsNaN(seen.VaR) {
		option.SpreadZ = report.Figure(math.NaN()) // An agent without distributions knows the mean alone.
	}
	if scorer, ok := rule.(interface{ Score(risk.Choice) float64 }); ok {
		option.Score = report.Figure(scorer.Score(choice))
	}
	if limit, ok := rule.(risk.CVaRLimit); ok {
		option.OverLimit = limit.Risk(choice) > limit.Limit
	}
	return option
}

// ModelRecord is a model's age and how its VaR has held since its training.
type ModelRecord struct {
	TrainedTo string `json:"trained_to"`
	AgeBars   int    `json:"age_bars"`
	Forecasts int    `json:"forecasts"`
	Breaches  int    `json:"breaches"`
}

// Order is a trade in units, sized at the last close. Units, and Amount, their value before costs, are negative for a sale.
type Order struct {
	Asset  string  `json:"asset"`
	Units  float64 `json:"units"`
	Price  float64 `json:"price"`
	Amount float64 `json:"amount"`
	Cost   float64 `json:"cost"`
}

// Signal gives the decision that [Study.Test] would make at the last bar, with
// the same holding. Start the study's settings from the model's own.
func (s Study) Signal(model *Model, holding Holding) (*Signal, error) {
	one, lineup, err := s.sit(model)
	if err != nil {
		return nil, err
	}
	prices, settings := s.Inputs.Prices, one.settings
	account, err := holding.account(prices, settings.Terms)
	if err == nil {
		err = s.checkLastTarget(account.held)
	}
	if err != nil {
		return nil, err
	}
	adviser, err := one.adviser(lineup[0], wholeTeam)
	if err != nil {
		return nil, err
	}

	bar := prices.Len() - 1
	signal := &Signal{
		Time: prices.Clock.Stamp(prices.Times[bar]), Fill: describeFill(prices, settings.Terms.Fill), Strategy: lineup[0].Name,
		Alpha: settings.Alpha, CVaRLimit: settings.CVaRLimit, Assets: prices.Names(), Value: account.value(),
		Notes: append([]string{}, slices.Concat(silenceNotes(prices, account.held), s.Inputs.Cautions())...),
		Model: ModelRecord{TrainedTo: model.Clock.Stamp(model.To), AgeBars: bar - one.last}, limited: lineup[0].Limited,
	}
	targets := account.held
	if schedule := (backtest.Plan{Rebalance: settings.Rebalance, Anchor: one.last + 1}); bar == one.last || schedule.Decides(bar) {
		targets, signal.Options = adviser.decide(bar, account.held), adviser.weigh(bar, account.held)
	} else {
		signal.Notes = append(signal.Notes, fmt.Sprintf("No decision falls on this bar: there is one every %d, counted from the model's training.", settings.Rebalance))
	}
	signal.Held, signal.Targets, signal.Orders = byName(prices, account.held), byName(prices, targets), account.orders(targets)
	signal.Model.Breaches, signal.Model.Forecasts = adviser.breaches(bar)
	held, _ := adviser.foresee(bar, account.held)
	signal.HeldVaR, signal.HeldCVaR = report.Figure(held.VaR), report.Figure(held.CVaR)
	seen, _ := adviser.foresee(bar, targets)
	signal.VaR, signal.CVaR, signal.Unfamiliar = report.Figure(seen.VaR), report.Figure(seen.CVaR), seen.unfamiliar
	signal.MarketRisk, signal.ModelDoubt = report.Figure(seen.nextBar.StdDev()), report.Figure(seen.doubt)
	return signal, nil
}

func byName(prices *data.Prices, values []float64) map[string]float64 {
	named := map[string]float64{}
	for asset, name := range prices.Names() {
		named[name] = values[asset]
	}
	return named
}

func describeFill(prices *data.Prices, fill market.Fill) string {
	switch {
	case fill == market.FillClose:
		return "this close"
	case fill.AtOpen(prices, prices.Len()-1):
		return "next open"
	}
	return "next close"
}
