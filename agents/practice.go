package agents

import (
	"context"

	"github.com/drl-trade/drl-trade/agents/explore"
	"github.com/drl-trade/drl-trade/agents/replay"
)

// firstCorrection is how much of prioritised replay's bias is undone at the start. All of it is by the end.
const firstCorrection = 0.4

// practice is the course in an environment: act, remember, and now and then learn or be examined.
type practice struct {
	*run
	episode  episode
	explorer explore.Explorer
	// planner is nil unless the settings ask for planning.
	planner  *explore.Planner
	memory   *replay.Buffer
	slots    []int
	examiner *examiner
}

func newPractice(task Task, seed uint64) (*practice, error) {
	s, world := task.Settings, task.NewEnv()
	spec := world.Spec()
	config := explore.Config{Spec: spec, Gamma: s.Gamma, Seed: seed}
	explorer, err := explore.New(s.Explore, config)
	if err != nil {
		return nil, err
	}
	r := newRun(Training{
		Settings: s, Problem: ProblemOf(spec), Seed: seed,
		Rule: task.Rule, Observe: task.Observe, Checkpoints: task.Checkpoints,
	})
	live := r.learner.live()
	p := &practice{
		run: r,
		episode: episode{
			player: player{world: world, policy: s.family().newPolicy([]*Network{live}, task.Rule, r.rng)},
			spec:   spec, gamma: float32(s.Gamma), joiner: replay.NewNStep(s.NStep),
		},
		explorer: explorer,
		memory:   replay.New(spec, min(s.Replay, s.Steps), s.Priority),
		slots:    make([]int, s.Batch),
		examiner: newExaminer(task, live, seed),
	}
	if s.Planning > 0 {
		p.planner = explore.NewPlanner(config)
	}
	return p, r.enrol(p)
}

func (p *practice) state() []any {
	state := append(p.examiner.state(), &p.episode, p.explorer, p.memory)
	if p.planner != nil {
		state = append(state, p.planner)
	}
	return state
}

func (p *practice) finished() bool {
	s := &p.Settings
	return p.examiner.lastStep >= s.Steps || s.StopEarly && p.examiner.highest >= s.Goal
}

func (p *practice) advance(ctx context.Context) error {
	s, step := &p.Settings, p.progress.Step
	if step > p.examiner.lastStep && (step%s.EvalEvery == 0 || step >= s.Steps) {
		p.watch.stop()
		p.progress.Evaluation = p.examiner.examine(ctx, step)
		return nil
	}
	p.progress.Step++
	p.act()
	if step < p.warmup() || p.progress.Step%s.TrainEvery != 0 || p.memory.Len() == 0 {
		return nil
	}
	return p.learn()
}

func (p *practice) warmup() int { return min(p.Settings.Warmup, p.Settings.Steps/2) }

// epsilon is 1 through the warm-up, then falls in a straight line.
func (p *practice) epsilon() float64 {
	s, since := &p.Settings, p.progress.Step-p.warmup()
	if since <= 0 {
		return 1
	}
	return s.EpsilonFinal + (1-s.EpsilonFinal)*max(0, 1-float64(since)/float64(s.ExploreSteps))
}

func (p *practice) act() {
	e := &p.episode
	if !e.record.Open {
		e.open(p.rng.Uint64())
		e.aim(e.pickThreshold(p.rng))
	}
	greedy, choices := e.policy.decide(e.observation)
	situation := explore.Situation{Observation: e.observation, Choices: choices, Greedy: greedy, Epsilon: p.epsilon()}
	transition := e.step(p.explorer.Act(situation, p.rng), p.memory.Add)
	done := !e.record.Open
	p.explorer.Observe(transition, done, p.rng)
	if p.planner != nil {
		p.planner.Observe(transition, done, p.rng)
	}
	if done {
		p.progress.Episode = &e.earned
	}
}

// learn makes one update on remembered transitions, then any on imagined ones.
func (p *practice) learn() error {
	p.sample(nil)
	if err := p.update(); err != nil {
		return err
	}
	p.memory.Prioritise(p.slots, p.batch.Errors)
	for range p.Settings.Planning {
		p.sample(p.planner)
		if err := p.update(); err != nil {
			return err
		}
	}
	return nil
}

// sample fills the batch from memory. A planner keeps each row's state and imagines the rest.
func (p *practice) sample(planner *explore.Planner) {
	b := p.batch
	p.memory.Draw(p.slots, b.Weights, firstCorrection+(1-firstCorrection)*p.share(), p.rng)
	own := func(matrix []float32, row int, values []float32) []float32 {
		return append(matrix[row*len(values):][:0], values...)
	}
	for row, slot := range p.slots {
		t := p.memory.At(slot)
		t.Observation, t.Next = own(b.Observations, row, t.Observation), own(b.Next, row, t.Next)
		t.Controls = own(b.Controls, row, t.Controls)
		if planner != nil {
			planner.Imagine(&t, p.rng)
		}
		b.Actions[row], b.Rewards[row], b.Discounts[row] = t.Action, t.Reward, t.Discount
	}
}
