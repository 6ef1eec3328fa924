package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

const (
	// portfolioAmpleBars is the history for which the default weight decay is right.
	portfolioAmpleBars = 6400
	// portfolioSettlingBars bounds the work of calibrating a team on its training bars.
	portfolioSettlingBars = 2000
)

type portfolioLesson struct {
	course
	carry  market.Carry
	scenes *market.Scenes
	labels [][]float64
	// bars are those that teach: something may be held on each and on its neighbours.
	bars  []int
	trust float64
	state portfolioState
}

func (portfolio) prepare(c course) (lesson, error) {
	// An asset that lists later must not change what is learned now.
	c.past = c.past.pick(slices.DeleteFunc(c.past.nameOrder(), func(asset int) bool {
		_, _, bars := c.past.Prices.Assets[asset].Span()
		return bars == 0
	}))
	l := &portfolioLesson{course: c, carry: c.Terms.Carry(c.BarsPerYear), labels: c.past.labelRows(c.Terms.Fill)}
	l.state.Scalers = c.past.scalers(c.first)
	trackers := make([]market.AssetTracker, len(c.past.Prices.Assets))
	l.scenes = c.past.follow(0, trackers, l.state.Scalers, c.Terms)
	for bar := max(c.first, 1); bar < len(l.labels); bar++ {
		if l.open(bar-1) && l.open(bar) && l.open(bar+1) {
			l.bars = append(l.bars, bar)
		}
	}
	if len(l.bars) < leastExamples {
		return nil, fmt.Errorf("%s has too few prices to train on: an asset is held only once it has shown %d", c.past.name(), market.SeasoningBars)
	}

	expected := c.shrinkSharpes(l.records())
	l.scenes.Sharpes, l.scenes.Typical = expected.each, expected.common
	l.trust, l.state.Sharpe = expected.trust, expected.common
	for i, name := range c.past.Prices.Names() {
		l.state.Assets = append(l.state.Assets, assetState{Name: name, Sharpe: expected.each[i], AssetTracker: trackers[i]})
	}
	return l, nil
}

func (l *portfolioLesson) open(bar int) bool {
	_, volatility := l.scenes.At(bar).Anchor()
	return volatility > 0
}

// records sums each asset's excess returns, in units of its usual volatility, and counts them.
func (l *portfolioLesson) records() (sums, counts []float64) {
	sums, counts = make([]float64, len(l.labels[0])), make([]float64, len(l.labels[0]))
	for _, bar := range l.bars {
		for asset, label := range l.labels[bar] {
			if level := l.scenes.At(bar).Level(asset); level > 0 {
				sums[asset] += market.Label(label-l.carry.Interest, level)
				counts[asset]++
			}
		}
	}
	return sums, counts
}

func (l *portfolioLesson) training(member int) agents.Training {
	bars := slices.DeleteFunc(slices.Clone(l.bars), func(bar int) bool { return !l.teaches(member, bar) })
	if len(bars) == 0 {
		bars = l.bars
	}
	learner, own := l.Learner, len(l.past.Features)
	// Both restraints are as strong as a mean is uncertain.
	uncertainty := 1 / math.Sqrt(float64(len(l.bars)))
	learner.WeightDecay = min(learner.WeightDecay*max(1, uncertainty*math.Sqrt(portfolioAmpleBars)), 0.5/learner.LearningRate)
	learner.Anchoring *= (1 - l.trust) * uncertainty
	history := newPortfolioHistory(l, bars)
	return agents.Training{
		Settings: learner, Rule: l.Rule, Transitions: history.transitions(), Start: history.start(),
		Problem: agents.Problem{
			Shape:             agents.Shape{Items: len(l.state.Assets), Features: market.SceneFeatures(own)},
			PortfolioFeatures: market.SceneTraits(own), Market: true,
		},
	}
}

// settle calibrates the tail on the last training bars, as the adviser will on later ones.
func (l *portfolioLesson) settle(networks []*agents.Network, alpha float64) any {
	state := l.state
	seen := make([][]float32, len(l.bars))
	for i, bar := range l.bars {
		seen[i] = l.scenes.At(bar).Pooled()
	}
	state.Familiarity = newFamiliarity(seen)
	if !networks[0].HasOutcome() {
		return state
	}
	state.Ladder = risk.NewLadder(alpha)
	team := newBoard(networks, l.Rule)
	for _, bar := range l.bars[max(0, len(l.bars)-portfolioSettlingBars):] {
		team.see(l.scenes.At(bar))
		weights := team.yardstick()
		outcome, volatility := team.outcome(weights)
		state.Ladder.Learn(outcome, market.Label(dot(weights, l.labels[bar]), volatility))
	}
	return state
}
