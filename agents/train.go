package agents

import (
	"context"
	"errors"
	"fmt"

	"github.com/drl-trade/drl-trade/risk"
)

// Training describes one network to fit to a Source.
type Training struct {
	Settings Settings
	Problem  Problem
	Source   Source
	Start    Start
	// Seed decides the starting weights and every random draw.
	Seed uint64
	// Rule picks the next action under [TargetPolicy], unless Source is a [NextChooser].
	// An actor climbs it, or the mean where it is nil.
	Rule risk.Rule
	// Observe, if set, hears of progress on the goroutine that trains.
	Observe func(Progress)
	// Checkpoints, if set, keeps the run under Name, and resumes what it holds there.
	Checkpoints *Checkpoints
	Name        string
}

// Train makes Settings.Steps updates. The same Training gives the same network.
//
// When ctx ends, or with [ErrDiverged], it returns the last good network beside the error.
func Train(ctx context.Context, t Training) (*Network, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	r := newRun(t)
	if err := r.enrol(study{r}); err != nil {
		return nil, err
	}
	err := r.follow(ctx)
	return r.learner.live().frozen(), err
}

func (t Training) validate() error {
	if err := t.Settings.Fits(t.Problem); err != nil {
		return err
	}
	if t.Source == nil {
		return errors.New("training needs a source")
	}
	if given, actions := len(t.Start.Returns), t.Problem.Actions; given > 0 && actions > 0 && given != actions {
		return fmt.Errorf("the start has %d distributions for %d actions", given, actions)
	}
	return t.Settings.Climbs(t.Rule)
}

// study is the course on a fixed Source: one update a step.
type study struct{ *run }

func (s study) finished() bool { return s.progress.Step >= s.Settings.Steps }

func (s study) advance(context.Context) error {
	s.progress.Step++
	s.Source.Sample(s.batch, s.rng)
	return s.update()
}

func (study) state() []any { return nil }
