// Package trading is the agent on prices. A [Trainer] fits a [Model] to a history,
// and the model's [Policy] then observes later bars, forecasts them and decides.
//
// One asset is traded by a Q learner (q_*.go), and several by an actor-critic
// (portfolio_*.go). They share everything else. The package may import agents,
// market, risk and data, and knows nothing of backtests.
package trading

import (
	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// A family is one way to put learners to work on prices.
type family interface {
	// meanAgent is the family's member that learns means alone.
	meanAgent() string
	// learner gives an agent's default settings on prices.
	learner(agent string, terms market.Terms) (agents.Settings, error)
	// problem is what its networks see, with so many assets and features of the user's own.
	problem(assets, own int) agents.Problem
	// trainedRule is as much of a rule as shapes training, and nil if the same
	// networks serve every rule. It fails for a rule that the family cannot serve.
	trainedRule(learner agents.Settings, rule risk.Rule) (risk.Rule, error)
	// prepare turns the past into a dataset. Bars before first only warm up the features.
	prepare(past market.History, first int, spec trainSpec) (dataset, error)
	// restore puts an ensemble to work at its last training bar. Its state comes from a file, and is checked.
	restore(trained storedEnsemble, config policyConfig, bar []forecast.Bar) (agent, []risk.Ladder, error)
}

func familyOf(agent string) family {
	if (agents.Settings{Agent: agent}).Continuous() {
		return portfolioFamily{}
	}
	return qFamily{}
}

// MeanAgent names the agent that learns as another does, but means alone.
func MeanAgent(agent string) string { return familyOf(agent).meanAgent() }

// A dataset is a history made ready for training. Its methods may be called at the same time.
type dataset interface {
	// training sets up one member's network, but for its seed and checkpoints.
	training(member int) agents.Training
	// pilot is the same, but short.
	pilot(member int) agents.Training
	// edgeScore is the t-statistic with which the networks predict the returns of the bars that they left out.
	edgeScore(networks []*agents.Network) float64
	// calibrate gives whatever adapts between refits, as of the last training bar.
	// It is stored as JSON, and must not depend on the order of the assets.
	calibrate(networks []*agents.Network, alpha float64) any
}

// An agent is a trained ensemble that stands at one bar. Its own forecasts are
// not calibrated, and it has none if it learns means alone.
type agent interface {
	forecast.Forecaster
	// decide gives the targets, by calibrated forecasts, which are nil without any.
	decide(calibrated forecast.Forecaster, held []float64) []float64
	// options gives a few telling positions, with what the rule makes of each.
	options(calibrated forecast.Forecaster, held []float64) []Option
	// doubt is the standard deviation of the VaR between the networks.
	doubt(weights []float64) float64
	// outlier reports whether the state is unlike those trained on.
	outlier() bool
}

// policyConfig is what one use of an ensemble may choose. Only the allowed positions must be as in training.
type policyConfig struct {
	Settings
	rule        risk.Rule
	barsPerYear float64
	// assets are in order of name.
	assets   []string
	bounds   market.WeightBounds
	features int
}

func (c policyConfig) forecastSpec() forecast.Spec {
	return forecast.Spec{Alpha: c.Alpha, Delay: c.Terms.Fill.Delay(), Stands: c.Cadence().Stands(c.barsPerYear)}
}

var usagef = data.Usagef
