package sweep

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/drl-trade/drl-trade/agents/trading"
	"github.com/drl-trade/drl-trade/backtest/study"
)

// Run does those of a shard's trials that have no result yet, on all cores.
// A trial that fails is counted, stops no other, and is tried again by the next run.
func (s *Sweep) Run(ctx context.Context, shard Shard) (Tally, error) {
	if err := s.store.prepare(); err != nil {
		return Tally{}, err
	}
	r := &runner{Sweep: s, teller: teller{progress: s.Progress, notice: s.Notice, told: map[string]bool{}}}
	pending, err := r.takeStock(ctx, s.plan.share(shard))
	if err != nil {
		return r.tally, err
	}
	r.workers, r.ctx = errgroup.WithContext(ctx)
	r.workers.SetLimit(runtime.GOMAXPROCS(0))
	err = r.dispatch(pending)
	if failure := r.workers.Wait(); failure != nil {
		err = failure
	}
	return r.tally, err
}

type runner struct {
	*Sweep
	ctx     context.Context
	workers *errgroup.Group
	// loaded is the data set whose inputs are in memory.
	loaded *dataSet
	inputs study.Inputs
	teller
}

// A task is the unfinished trials of a group.
type task struct {
	lockName string
	trials   []int
}

func (r *runner) finished(trial int) bool {
	stored := r.store.load(r.key(trial))
	return stored != nil && stored.Error == ""
}

// takeStock counts what is done or cannot be, so that the time left rests on real work.
func (r *runner) takeStock(ctx context.Context, share []group) (pending []task, err error) {
	for _, g := range share {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t := task{lockName: r.key(g.first)}
		for trial := g.first; trial < g.end; trial++ {
			switch r.total++; {
			case r.dataSetOf(trial).err != nil:
				r.fail(r.plan.describe(trial), r.dataSetOf(trial).err)
			case r.finished(trial):
				r.count(&r.tally.Reused)
			default:
				t.trials = append(t.trials, trial)
			}
		}
		if len(t.trials) > 0 {
			pending = append(pending, t)
		}
	}
	r.begin()
	return pending, nil
}

// dispatch leaves for last the tasks that another process is at, in case it dies.
func (r *runner) dispatch(pending []task) error {
	var claimed []task
	// Two values that come to the same data give twin tasks, with one lock.
	own := map[string]bool{}
	for _, t := range pending {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		if unlock := r.store.tryLock(t.lockName); unlock != nil {
			own[t.lockName] = true
			r.start(t, unlock)
		} else {
			claimed = append(claimed, t)
		}
	}
	if slices.ContainsFunc(claimed, func(t task) bool { return !own[t.lockName] }) {
		r.tell("Another process has some of the trials; waiting for them.")
	}
	for _, t := range claimed {
		unlock, err := r.store.lock(r.ctx, t.lockName)
		if err != nil {
			return err
		}
		r.start(t, unlock)
	}
	return nil
}

// start hands a task's trials to the workers. Their networks are dropped with the last of them.
func (r *runner) start(t task, unlock func()) {
	inputs, loadErr := r.load(t.trials[0])
	cache := new(trading.Cache)
	var done atomic.Int64
	for _, trial := range t.trials {
		r.workers.Go(func() error {
			defer func() {
				if int(done.Add(1)) == len(t.trials) {
					unlock()
				}
			}()
			if loadErr != nil {
				r.fail(r.plan.describe(trial), loadErr)
				return nil
			}
			return r.run(trial, study.Study{Inputs: inputs, Settings: r.plan.setup(trial).settings, Cache: cache})
		})
	}
}

var errDataChanged = errors.New("its data changed while the sweep ran: run the sweep again")

func (r *runner) load(trial int) (study.Inputs, error) {
	if surveyed := r.dataSetOf(trial); surveyed != r.loaded {
		now, inputs := loadDataSet(r.plan.setup(trial).files)
		if now.hash != surveyed.hash {
			return inputs, errDataChanged
		}
		r.loaded, r.inputs = surveyed, inputs
	}
	return r.inputs, nil
}

// run fails only if the sweep cannot go on.
func (r *runner) run(trial int, s study.Study) error {
	if r.finished(trial) {
		r.count(&r.tally.Reused)
		return nil
	}
	record, err := s.Run(r.ctx)
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	if err != nil {
		r.fail(r.plan.describe(trial), err)
		return r.store.save(r.key(trial), &result{Error: err.Error()})
	}
	kept := resultOf(record)
	kept.Notes = slices.DeleteFunc(record.Notes, func(note string) bool { return slices.Contains(r.dataSetOf(trial).notes, note) })
	if err := r.store.save(r.key(trial), kept); err != nil {
		return err
	}
	r.count(&r.tally.Ran)
	return nil
}
