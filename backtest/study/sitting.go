package study

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/show"
)

// A sitting is one model at work on the bars after its training.
type sitting struct {
	model *Model
	// inputs end with the last bar that the model serves, and hold its last training bar at index last.
	inputs   Inputs
	last     int
	settings Settings
}

// sit checks that a model can serve the study's inputs and settings, and gives its lineup.
func (s Study) sit(model *Model) (sitting, []entrant, error) {
	if err := s.Settings.Validate(); err != nil {
		return sitting{}, nil, err
	}
	if err := s.Settings.keepsTraining(model.Settings); err != nil {
		return sitting{}, nil, err
	}
	if err := s.Inputs.validate(); err != nil {
		return sitting{}, nil, err
	}
	last, err := model.locate(s.Inputs)
	if err != nil {
		return sitting{}, nil, err
	}
	settings := s.Settings.resolved(s.Inputs.Prices)
	lineup, err := model.lineup(settings, s.Inputs)
	return sitting{model: model, inputs: s.Inputs, last: last, settings: settings}, lineup, err
}

// keepsTraining refuses a change to what training has settled.
func (s Settings) keepsTraining(trained Settings) error {
	if s.RefitEvery != 0 {
		return usagef("--refit-every has no use with --model, which is tested as it was trained")
	}
	now, err := s.settled(trained.Agent)
	if err != nil {
		return err
	}
	was, err := trained.settled(trained.Agent)
	if err != nil {
		return err
	}
	now.VisitAll(func(flag *pflag.Flag) {
		if value := flag.Value.String(); err == nil && value != "" && value != was.Lookup(flag.Name).Value.String() {
			err = usagef("--%s %s differs from the model's training, which cannot be changed: train again with it", flag.Name, value)
		}
	})
	return err
}

// settled gives the flags that training settles, with an agent's defaults filled in.
func (s Settings) settled(agent string) (*pflag.FlagSet, error) {
	learner, err := s.learner(agent)
	flags := s.TrainingFlags()
	learner.Bind(flags)
	return flags, err
}

// lineup is that of the settings, if the model holds the networks for it.
func (m *Model) lineup(settings Settings, in Inputs) ([]entrant, error) {
	lineup, err := settings.lineup(len(m.Features) > 0)
	if err != nil {
		return nil, err
	}
	trained := m.Settings
	trained.Rules = settings.Rules
	for _, policy := range settings.Policies {
		now, _ := settings.entrant(settings.Agent, policy) // The lineup has checked it.
		// The model's λ may not suit this policy, which matters only where the rule was trained on.
		then, _ := trained.entrant(settings.Agent, policy)
		if !slices.Contains(m.Teams(), now.team.name) || !reflect.DeepEqual(now.team.trainedRule, then.team.trainedRule) {
			return nil, usagef("this model has networks for --policy %s as they were set in training: train again for this %s rule",
				show.List(append(without(m.Settings.Policies, []string{"mean"}), "mean")), policy)
		}
	}
	return in.ownLineup(slices.DeleteFunc(lineup, func(e entrant) bool { return !slices.Contains(m.Teams(), e.team.name) }))
}

// wholeTeam asks for the average of the networks rather than one member.
const wholeTeam = -1

func (s sitting) adviser(e entrant, member int) (adviser, error) {
	team := s.model.teams[slices.Index(s.model.Teams(), e.team.name)]
	b := briefing{
		inputs: s.inputs, last: s.last, networks: team.networks, state: team.State,
		settings: s.settings, rule: e.rule, barsPerYear: s.model.BarsPerYear,
	}
	if member != wholeTeam {
		b.networks = team.networks[member : member+1]
	}
	if e.team.blind {
		b.inputs.Features = nil
	}
	adviser, err := methodOf(s.settings.Agent).advise(b)
	if err != nil {
		return nil, fmt.Errorf("the model cannot be used: %w", err)
	}
	return freezer{s.sized(adviser), s.inputs.Prices, s.settings, e.Limited}, nil
}

// sittings holds a sitting for each span of a plan.
type sittings struct {
	plan backtest.Plan
	each []sitting
}

// after returns the sitting whose span follows the past.
func (s sittings) after(past *data.Prices) sitting {
	span, _ := slices.BinarySearchFunc(s.plan.Spans, past.Len(), func(span backtest.Span, from int) int { return span.From - from })
	return s.each[span]
}

// strategy lets an entrant's team, or one member of it, decide.
func (s sittings) strategy(e entrant, member int) backtest.Strategy {
	return backtest.Strategy{Entry: e.Entry, Fit: func(past *data.Prices) (backtest.Policy, error) {
		adviser, err := s.after(past).adviser(e, member)
		return backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
			return adviser.decide(past.Len()-1, held)
		}), err
	}}
}
