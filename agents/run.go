package agents

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// ErrDiverged means that a loss or a gradient was not a finite number.
var ErrDiverged = errors.New("training diverged")

// reportEvery is the most steps between two reports of progress.
const reportEvery = 50

// Streams of one seed, which keep the episodes that judge a network apart from those that trained it.
const (
	trainingStream = iota
	episodeStream
	evaluationStream
	scoringStream
)

// Progress is where a run stands.
type Progress struct {
	Seed uint64
	// Step counts up to Steps, unless the run stops early.
	Step, Steps int
	Updates     int
	// Loss is that of the latest update.
	Loss float64
	// Episode is the return of a training episode that has just ended, and
	// Evaluation the mean return of an evaluation that has. They are otherwise
	// nil, and valid only during the report.
	Episode, Evaluation *float64
}

// course is where a run's experience comes from, and when it is enough.
type course interface {
	finished() bool
	// advance does the least work after which the run can be saved.
	advance(ctx context.Context) error
	// state lists what resuming must restore, as [snapshot] describes.
	state() []any
}

// run is one network's training.
type run struct {
	Training
	generator *rand.PCG
	rng       *rand.Rand
	learner   learner
	batch     *Batch
	progress  Progress
	watch     stopwatch
	course    course
	saved     *bookmark
}

func newRun(t Training) *run {
	r := &run{
		Training:  t,
		generator: rand.NewPCG(t.Seed, trainingStream),
		batch:     NewBatch(t.Problem, t.Settings.Batch),
		progress:  Progress{Seed: t.Seed, Steps: t.Settings.Steps},
	}
	r.rng = rand.New(r.generator)
	r.learner = t.Settings.family().newLearner(t, r.rng)
	return r
}

// enrol sets the run's course, and takes it up where any checkpoint left it.
func (r *run) enrol(c course) (err error) {
	state := append(r.learner.state(), r.generator, &r.progress.Step, &r.progress.Updates, &r.watch.total)
	r.course = c
	r.saved, err = r.Checkpoints.join(r.Training, append(state, c.state()...))
	return err
}

// follow is the training loop of every agent.
func (r *run) follow(ctx context.Context) error {
	c, saved := r.course, r.saved
	for !c.finished() && ctx.Err() == nil {
		r.watch.start()
		if err := c.advance(ctx); err != nil {
			return err
		}
		if p := &r.progress; p.Step%reportEvery == 0 || p.Episode != nil || p.Evaluation != nil || c.finished() {
			r.watch.stop()
			r.report()
			if err := saved.keepIfDue(); err != nil {
				return err
			}
		}
	}
	r.watch.stop()
	if c.finished() {
		return saved.keep(ctx.Err() != nil)
	}
	if err := saved.keep(true); err != nil {
		return err
	}
	return ctx.Err()
}

func (r *run) report() {
	if r.Observe != nil {
		r.Observe(r.progress)
	}
	r.progress.Episode, r.progress.Evaluation = nil, nil
}

// share is how much of the run lies before the current step.
func (r *run) share() float64 { return float64(r.progress.Step-1) / float64(r.Settings.Steps) }

// update learns from the batch, at a rate that falls in a straight line.
func (r *run) update() error {
	rate := r.Settings.LearningRate * (1 - (1-r.Settings.FinalRate)*r.share())
	loss, ok := r.learner.update(r.batch, rate)
	if !ok {
		return fmt.Errorf("%w at step %d of seed %d: try a lower --learning-rate", ErrDiverged, r.progress.Step, r.Seed)
	}
	r.progress.Updates++
	r.progress.Loss = loss
	return nil
}

// stopwatch adds up the time spent training. Starting or stopping it twice does nothing.
type stopwatch struct {
	total time.Duration
	since time.Time
}

func (w *stopwatch) start() {
	if w.since.IsZero() {
		w.since = time.Now()
	}
}

func (w *stopwatch) stop() {
	if !w.since.IsZero() {
		w.total += time.Since(w.since)
		w.since = time.Time{}
	}
}
