package study

import (
	"slices"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/risk"
)

// leastOutcomeQuantiles gives the next bar a middle and two tails.
const leastOutcomeQuantiles = 3

// An entrant is a learned strategy: a team of networks and the rule it acts by.
type entrant struct {
	backtest.Entry
	rule risk.Rule
	team teamSpec
}

// teamSpec describes networks that are trained alike and act on their average.
type teamSpec struct {
	name        string
	learner     agents.Settings
	trainedRule risk.Rule
	// blind teams do not see the user's features.
	blind bool
}

// lineup lists the policies asked for and then the controls that tell what each
// part added: the same learner without the rule, without distributions, and
// without the user's features. The settings must be resolved.
func (s Settings) lineup(ownFeatures bool) ([]entrant, error) {
	type pick struct {
		agent, policy string
		role          backtest.Role
		blind         bool
	}
	var picks []pick
	for _, policy := range s.Policies {
		picks = append(picks, pick{s.Agent, policy, backtest.Subject, false})
	}
	picks = append(picks, pick{s.Agent, "mean", backtest.Control, false}, pick{methodOf(s.Agent).greedyAgent(), "mean", backtest.Control, false})
	if ownFeatures {
		picks = append(picks, pick{s.Agent, s.Policies[0], backtest.Control, true})
	}

	var lineup []entrant
	for _, p := range picks {
		e, err := s.entrant(p.agent, p.policy)
		if err != nil {
			return nil, err
		}
		if e.Role, e.team.blind = p.role, p.blind; p.blind {
			e.Name += backtest.PricesOnly
			e.team.name += backtest.PricesOnly
		}
		if !slices.ContainsFunc(lineup, func(other entrant) bool { return other.Name == e.Name }) {
			lineup = append(lineup, e)
		}
	}
	return lineup, nil
}

func (s Settings) entrant(agent, policy string) (entrant, error) {
	e := entrant{Entry: backtest.Entry{Name: agent + "-" + policy, Limited: policy == "cvar"}, team: teamSpec{name: agent}}
	method := methodOf(agent)
	if agent == method.greedyAgent() {
		if policy != "mean" {
			return e, usagef("%s learns means alone, so it cannot serve --policy %s: train another --agent", agent, policy)
		}
		e.Name = agent
	}
	var err error
	if e.rule, err = s.Rule(policy); err != nil {
		return e, err
	}
	if e.team.learner, err = s.learner(agent); err != nil {
		return e, err
	}
	if e.team.trainedRule, err = method.trainedRule(e.team.learner, e.rule); e.team.trainedRule != nil {
		e.team.name = e.Name
	}
	return e, err
}

// learner gives the rival all the tuning that the agent gets, but for its head.
func (s Settings) learner(agent string) (agents.Settings, error) {
	if names := s.Tuning.EnvironmentOnly(); len(names) > 0 {
		return agents.Settings{}, usagef("--%s is for train --env: on prices every bar teaches every action, so nothing is explored or replayed", names[0])
	}
	method := methodOf(agent)
	defaults, err := method.learner(agent, s.Terms)
	if err != nil {
		return defaults, usagef("%v", err)
	}
	learner, err := s.Tuned(defaults)
	switch {
	case err != nil:
	case agent == method.greedyAgent():
		learner.Head = defaults.Head
	case learner.Head == agents.HeadScalar:
		err = usagef("%s needs a head that learns distributions: for means alone, give --agent %s", agent, method.greedyAgent())
	case learner.OutcomeQuantiles < leastOutcomeQuantiles:
		err = usagef("--outcome-quantiles must be at least %d, or the next bar has no tail to limit", leastOutcomeQuantiles)
	}
	return learner, err
}

// teams lists each team of a lineup once.
func teams(lineup []entrant) []teamSpec {
	var specs []teamSpec
	for _, e := range lineup {
		if !slices.ContainsFunc(specs, func(spec teamSpec) bool { return spec.name == e.team.name }) {
			specs = append(specs, e.team)
		}
	}
	return specs
}
