package sweep

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/drl-trade/drl-trade/internal/safefile"
	"github.com/drl-trade/drl-trade/internal/show"
)

// The files that [Sweep.Merge] writes.
const (
	ResultsFile = "results.csv"
	SummaryFile = "summary.json"
	PageFile    = "report.html"
)

// UnfinishedError names a trial that has neither run nor failed.
type UnfinishedError struct{ Trial string }

func (e *UnfinishedError) Error() string {
	return e.Trial + " has no result for this plan, data and build: run the sweep again to finish it"
}

// Merge writes the results, the summary and the page. While a trial is missing
// it changes nothing, and fails with an [*UnfinishedError].
func (s *Sweep) Merge(ctx context.Context) (*Summary, error) {
	unlock, err := s.store.lock(ctx, "merge")
	if err != nil {
		return nil, err
	}
	defer unlock()
	var summary *Summary
	file := func(name string, write func(io.Writer) error) safefile.File {
		return safefile.File{Path: filepath.Join(s.store.dir, name), Write: write}
	}
	err = write(
		file(ResultsFile, func(w io.Writer) (err error) {
			summary, err = s.gather(ctx, csv.NewWriter(w))
			return err
		}),
		file(SummaryFile, func(w io.Writer) error { return summary.writeJSON(w) }),
		file(PageFile, func(w io.Writer) error { return summary.writeHTML(w) }),
	)
	if unfinished, ok := errors.AsType[*UnfinishedError](err); ok {
		return nil, unfinished
	} else if err != nil {
		return nil, err
	}
	s.store.tidy()
	return summary, nil
}

// gather reads the trials in order, and keeps the evidence of one data set at a time.
func (s *Sweep) gather(ctx context.Context, sheet *csv.Writer) (*Summary, error) {
	summary := newSummary(s.plan, s.build)
	if err := sheet.Write(s.plan.header()); err != nil {
		return nil, err
	}
	span := s.plan.span(reading)
	for i := range s.dataSets {
		var contests []*entries
		for trial := i * span; trial < (i+1)*span; trial++ {
			r, err := s.resultOf(ctx, trial)
			if err != nil {
				return nil, err
			}
			if r.Error != "" {
				summary.addFailure(trial, r.Error)
				continue
			}
			if err := sheet.WriteAll(s.plan.rows(trial, r)); err != nil {
				return nil, err
			}
			at := slices.IndexFunc(contests, func(e *entries) bool { return e.Period == r.Period })
			if at < 0 {
				at, contests = len(contests), append(contests, &entries{Contest: Contest{Period: r.Period}})
			}
			contests[at].add(trial, r)
		}
		for _, e := range contests {
			summary.Contests = append(summary.Contests, s.label(e.judge(), len(contests) > 1))
		}
		summary.addNotes(s.dataSets[i].notes)
	}
	settle(summary.Contests)
	sheet.Flush()
	return summary, sheet.Error()
}

func (s *Sweep) resultOf(ctx context.Context, trial int) (*result, error) {
	if err := s.dataSetOf(trial).err; err != nil {
		return &result{Error: err.Error()}, nil
	}
	r := s.store.load(s.key(trial))
	if r == nil {
		return nil, &UnfinishedError{s.plan.describe(trial)}
	}
	return r, ctx.Err()
}

// namedAssets is the most that a contest's name lists.
const namedAssets = 4

// label adds what the plan knows of a contest.
func (s *Sweep) label(c Contest, byPeriod bool) Contest {
	trial := c.Best.Trial - 1
	c.Assets, c.choices = s.dataSetOf(trial).assets, s.plan.choices(trial, training, deciding)
	c.Best.Settings = map[string]string{}
	for i, name := range s.plan.gridKeys() {
		c.Best.Settings[name] = s.plan.gridValues(trial)[i]
	}
	switch c.Name = s.plan.choices(trial, reading, reading); {
	case c.Name != "":
	case len(c.Assets) > namedAssets:
		c.Name = fmt.Sprintf("%d assets", len(c.Assets))
	default:
		c.Name = show.List(c.Assets)
	}
	if byPeriod {
		c.Name += " from " + c.Period.From
	}
	return c
}
