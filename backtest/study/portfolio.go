package study

import (
	"cmp"
	"errors"
	"slices"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// portfolio is the method for any number of assets: an actor-critic over continuous weights.
type portfolio struct{}

func (portfolio) greedyAgent() string { return "ddpg" }

// learner keeps the networks small: they are shared by the assets, so a bar is as many rows.
func (portfolio) learner(agent string, terms market.Terms) (agents.Settings, error) {
	terms.Leverage, terms.MaxWeight = 1, 0 // Returns are learned in units of the portfolio's own volatility.
	s, err := single{}.learner(agent, terms)
	s.Hidden, s.Steps, s.Batch = []int{32, 32}, 600, 32
	s.LearningRate, s.WeightDecay, s.Anchoring = 3e-3, 5, 1.5
	return s, err
}

// trainedRule is the whole rule, since the actor climbs it. One actor serves every limit and alpha of the cvar rule.
func (portfolio) trainedRule(learner agents.Settings, rule risk.Rule) (risk.Rule, error) {
	smallest := agents.Problem{Shape: agents.Shape{Items: 1, Features: market.SceneFeatures(0)}, PortfolioFeatures: market.SceneTraits(0), Market: true}
	if err := cmp.Or(learner.Fits(smallest), learner.CheckRule(rule)); err != nil {
		return nil, usagef("%v", err)
	}
	if learner.Target != agents.TargetMean || learner.Planning > 0 || len(learner.InputScale) > 0 {
		return nil, usagef("on prices, --target, --planning and --input-scale are for agents that pick among positions, not %s", learner.Agent)
	}
	if _, ok := rule.(risk.CVaRLimit); ok {
		return risk.CVaRLimit{Alpha: DefaultSettings().Alpha, Limit: dailyLimit}, nil
	}
	return rule, nil
}

// portfolioState is what a team adapts between refits.
type portfolioState struct {
	// Assets are those that had listed by the last training bar, in order of name.
	Assets []assetState `json:"assets"`
	// Sharpe is what is expected of an asset that lists later, a bar.
	Sharpe      float64         `json:"sharpe"`
	Scalers     []market.Scaler `json:"scalers,omitempty"`
	Ladder      risk.Ladder     `json:"ladder,omitempty"`
	Familiarity familiarity     `json:"familiarity"`
}

type assetState struct {
	Name   string  `json:"name"`
	Sharpe float64 `json:"sharpe"`
	market.AssetTracker
}

func (s portfolioState) check(b briefing) error {
	own := len(b.inputs.Features)
	fits := len(s.Scalers) == own && s.Familiarity.fits(market.PriceFeatures+own) && len(s.Assets) > 0
	for _, network := range b.networks {
		problem := network.Problem()
		fits = fits && problem.Market && problem.Actions == 0 && problem.Shape.Features == market.SceneFeatures(own) &&
			problem.PortfolioFeatures == market.SceneTraits(own) && network.HasOutcome() == (len(s.Ladder) > 0)
	}
	if !fits {
		return errors.New("its networks do not fit its description")
	}
	for _, asset := range s.Assets {
		if err := asset.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// nameOrder lists the assets by name. Working in that order, nothing depends on
// the order of a file's columns, down to the last bit.
func (in Inputs) nameOrder() []int {
	order := make([]int, len(in.Prices.Assets))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(in.Prices.Assets[a].Name, in.Prices.Assets[b].Name) })
	return order
}

// pick is the view of some assets, in a given order.
func (in Inputs) pick(assets []int) Inputs {
	prices := *in.Prices
	prices.Assets = picked(prices.Assets, assets)
	view := Inputs{Prices: &prices, Features: slices.Clone(in.Features)}
	for i, column := range view.Features {
		if len(column.Values) > 1 {
			view.Features[i].Values = picked(column.Values, assets)
		}
	}
	return view
}

func picked[T any](values []T, indices []int) []T {
	chosen := make([]T, len(indices))
	for i, index := range indices {
		chosen[i] = values[index]
	}
	return chosen
}

// follow moves trackers that stand at a bar through the rest of the inputs.
func (in Inputs) follow(bar int, trackers []market.AssetTracker, scalers []market.Scaler, terms market.Terms) *market.Scenes {
	own := make([]func(row int) []float32, len(trackers))
	for asset := range own {
		own[asset] = in.ownFeatures(asset, bar, scalers)
	}
	universe := market.Universe{Terms: terms, Trackers: trackers, Own: func(asset, row int) []float32 { return own[asset](row) }}
	return universe.Follow(in.Prices, bar)
}

// labelRows gives every asset's label at each bar.
func (in Inputs) labelRows(fill market.Fill) [][]float64 {
	labels := fill.Labels(in.Prices)
	rows := slices.Collect(slices.Chunk(make([]float64, len(labels)*len(labels[0])), len(labels)))
	for asset, series := range labels {
		for bar, label := range series {
			rows[bar][asset] = label
		}
	}
	return rows
}

// dot sums in order, so that assets of weight 0 change no bit of the result.
func dot(weights, values []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * values[i]
	}
	return sum
}
