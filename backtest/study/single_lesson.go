package study

import (
	"slices"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

const (
	// leastExamples is the fewest bars worth leaving the stale ones out for.
	leastExamples = 2 * foldBars
	// settlingBars bounds the work of settling. A calibration has forgotten all before them.
	settlingBars = 10_000
)

// An example is one bar of history, which teaches every position at once.
type example struct {
	bar         int
	state, next []float32
	// outcome is the asset's return over σ. tilted has the prior's shift too, and is what rewards rest on.
	outcome, tilted  float64
	sigma, nextSigma float64
}

// mostSigmaChange keeps the first move after a long halt from swamping a batch through its discount.
const mostSigmaChange = 4

// discount carries the next state's return into this state's units.
func (e example) discount(gamma float64) float64 {
	return gamma * min(e.nextSigma/e.sigma, mostSigmaChange)
}

func (e example) reward(carry market.Carry, position float64) float64 {
	return carry.Excess(position, e.tilted*e.sigma) / e.sigma
}

func meanTilted(examples []example) float64 {
	sum := 0.0
	for _, e := range examples {
		sum += e.tilted
	}
	return sum / float64(len(examples))
}

type singleLesson struct {
	course
	carry    market.Carry
	anchors  []float64
	states   *market.States
	examples []example
	// imagined come from a simulator, when the learner plans.
	imagined []example
	state    singleState
}

func (single) prepare(c course) (lesson, error) {
	prices := c.past.Prices
	l := &singleLesson{course: c, carry: c.Terms.Carry(c.BarsPerYear), anchors: c.Terms.Positions(anchors)}
	l.state.Scalers = c.past.scalers(c.first)
	returns := market.Returns(prices.Assets[0])[1:]
	l.states = l.state.Tracker.Follow(returns, c.past.ownFeatures(0, 0, l.state.Scalers))
	l.examples = examplesOf(l.states, c.Terms.Fill.Labels(prices)[0], c.first)

	excess := make([]float64, len(l.examples))
	for i, e := range l.examples {
		excess[i] = e.outcome - l.carry.Interest/e.sigma
	}
	shift := c.priorShift(excess)
	for i := range l.examples {
		l.examples[i].tilted += shift
	}
	if c.Learner.Planning > 0 {
		l.imagined = l.imagine(returns[c.first:])
	}
	return l, nil
}

// examplesOf leaves out the bars on which the asset was not trading, if enough others remain.
func examplesOf(states *market.States, labels []float64, first int) []example {
	var all, live []example
	for bar := first; bar < len(labels); bar++ {
		outcome := market.Label(labels[bar], states.Sigma[bar])
		e := example{
			bar: bar, state: states.Row(bar), next: states.Row(bar + 1),
			outcome: outcome, tilted: outcome, sigma: states.Sigma[bar], nextSigma: states.Sigma[bar+1],
		}
		if !states.Stale[bar] {
			live = append(live, e)
		}
		if len(live) < leastExamples {
			all = append(all, e)
		}
	}
	if len(live) < leastExamples {
		return all
	}
	return live
}

func (l *singleLesson) training(member int) agents.Training {
	examples := slices.DeleteFunc(slices.Clone(l.examples), func(e example) bool { return !l.teaches(member, e.bar) })
	if len(examples) == 0 {
		examples = l.examples
	}
	learner := l.Learner
	learner.WeightDecay = l.decayFor(len(l.examples))
	if l.Rule == nil {
		learner.Target = agents.TargetMean
	}
	learner.Steps *= 1 + learner.Planning
	return agents.Training{
		Settings: learner, Rule: l.Rule, Source: newHistory(l, examples), Start: l.start(examples),
		Problem: agents.Problem{Shape: agents.Shape{Items: 1, Features: l.states.Width}, Actions: anchors, Market: true},
	}
}

// start is the answer that ignores the state: the examples' own distributions,
// with the best constant position held from the second bar on. Weight decay
// pulls the network back toward it.
func (l *singleLesson) start(examples []example) agents.Start {
	outcomes, totals := make([]float64, len(examples)), make([]float64, anchors)
	for i, e := range examples {
		outcomes[i] = e.outcome
		for a, position := range l.anchors {
			totals[a] += e.reward(l.carry, position)
		}
	}
	best := l.anchors[slices.Index(totals, slices.Max(totals))]

	start := agents.Start{Outcome: risk.Empirical(outcomes)}
	returns := make([]float64, len(examples))
	for _, position := range l.anchors {
		later := 0.0
		for i, e := range slices.Backward(examples) {
			discount := e.discount(l.Learner.Gamma)
			returns[i] = e.reward(l.carry, position) + discount*(later-l.Terms.MoveCost(position, best)/e.nextSigma)
			later = e.reward(l.carry, best) + discount*later
		}
		start.Returns = append(start.Returns, risk.Empirical(returns))
	}
	return start
}

// settle calibrates both tails on the training bars, as the adviser will on later ones.
func (l *singleLesson) settle(networks []*agents.Network, alpha float64) any {
	state, examples := l.state, l.examples[max(0, len(l.examples)-settlingBars):]
	seen := make([][]float32, len(examples))
	for i, e := range examples {
		seen[i] = e.state
	}
	state.Edge, state.Familiarity = l.testEdge(networks), newFamiliarity(seen)
	if !networks[0].HasOutcome() {
		return state
	}
	state.Long, state.Short = risk.NewLadder(alpha), risk.NewLadder(alpha)
	team := newCommittee(networks, l.states)
	var mirrored risk.Distribution
	for _, e := range examples {
		outcome := team.outcome(e.bar)
		outcome.Affine(&mirrored, -1, 0)
		state.Long.Learn(outcome, e.outcome)
		state.Short.Learn(mirrored, -e.outcome)
	}
	return state
}
