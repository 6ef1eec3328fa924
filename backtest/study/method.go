package study

import (
	"encoding/json"
	"math"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// A method is one way to put a family of learners to work on prices. Walking
// forward, model files and signals are the same for all.
type method interface {
	// greedyAgent is the family's member that learns means alone.
	greedyAgent() string
	// learner gives an agent's default settings on prices.
	learner(agent string, terms market.Terms) (agents.Settings, error)
	// trainedRule is as much of a rule as shapes training, and nil if the same
	// networks serve every rule. It fails for a rule that the method cannot serve.
	trainedRule(learner agents.Settings, rule risk.Rule) (risk.Rule, error)
	prepare(course) (lesson, error)
	advise(briefing) (adviser, error)
}

func methodOf(agent string) method {
	if (agents.Settings{Agent: agent}).Continuous() {
		return portfolio{}
	}
	return single{}
}

// A course is all that one team's training may depend on.
type course struct {
	// past ends at the last training bar. Bars before first only warm up features.
	past  Inputs
	first int
	syllabus
}

// syllabus is the part of a course that is not data.
type syllabus struct {
	Learner                 agents.Settings
	Rule                    risk.Rule
	Terms                   market.Terms
	BarsPerYear             float64
	PriorSharpe, PriorYears float64
	Seed                    uint64
	Members                 int
}

// A lesson is a course made ready. Its methods may be called at the same time.
type lesson interface {
	// training sets up one member's network, but for its seed and checkpoints.
	training(member int) agents.Training
	// settle gives whatever adapts between refits, as of the last training bar.
	// It is stored as JSON, and must not depend on the order of the assets.
	settle(networks []*agents.Network, alpha float64) any
}

// A briefing puts a trained team to work on later bars.
type briefing struct {
	// inputs hold the last training bar at index last, and maybe none before it.
	inputs Inputs
	last   int
	// networks are the team, or one member of it. state comes from a file: check it.
	networks []*agents.Network
	state    json.RawMessage
	// settings are those of this use. Only the allowed positions must be as in training.
	settings    Settings
	rule        risk.Rule
	barsPerYear float64
}

// An adviser answers for one bar after another, from the last training bar on.
// Bars may be skipped or repeated but never go back. An answer depends on no
// later bar, and on none of the questions asked before.
type adviser interface {
	// decide gives the targets; one that equals the position held places no order.
	decide(bar int, held []float64) []float64
	// weigh gives the figures behind a decision, for a few telling positions.
	weigh(bar int, held []float64) []Option
	// foresee forecasts the next bar for any positions. It is false for an agent without distributions.
	foresee(bar int, positions []float64) (foresight, bool)
	// breaches counts the forecasts since training whose outcome is known, and those that passed their VaR.
	breaches(bar int) (breaches, forecasts int)
}

// foresight is a forecast of the next bar, in returns.
type foresight struct {
	VaR, CVaR float64
	// nextBar is valid until the adviser's next call.
	nextBar risk.Distribution
	// doubt is the standard deviation of the VaR between networks.
	doubt      float64
	unfamiliar bool
}

func noForesight() foresight { return foresight{VaR: math.NaN(), CVaR: math.NaN(), doubt: math.NaN()} }
