package agents

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/drl-trade/drl-trade/agents/tabular"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

func solved(t *testing.T, task Task) Solution {
	t.Helper()
	solution, err := Solve(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	return solution
}

// mdpTask acts at random, learns one-step targets, and keeps the last network.
func mdpTask(t *testing.T, agent string, mdp classic.MDP) Task {
	s := presetOf(t, agent, "")
	s.Hidden, s.Steps, s.EvalEvery, s.TrainEvery = []int{32}, 12_000, 12_000, 4
	s.Gamma, s.Kappa, s.NStep, s.EpsilonFinal = 0.9, 0, 1, 1
	s.LearningRate, s.FinalRate, s.TargetEvery = 0.01, 0, 25
	s.Quantiles, s.SupportMin, s.SupportMax = 32, -2, 4.2
	return Task{NewEnv: mdp.Env, Settings: s, Seed: 1}
}

func exactReturn(t *testing.T, mdp classic.MDP, action int) risk.Distribution {
	d, err := tabular.Returns(mdp, 0.9, tabular.Always(action))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheMeanTakesAGambleThatCVaRDeclines(t *testing.T) {
	mdp := classic.Gamble()
	task := mdpTask(t, "qrdqn", mdp)
	task.Settings.Steps = 6000
	bold := solved(t, task)
	if !slices.Contains(bold.Returns, -2) || slices.Contains(bold.Returns, 0.5) {
		t.Errorf("the mean rule earned %v", bold.Returns)
	}
	for action := range 2 {
		got, want := returnAt(bold.Networks[0], mdp.Observation(0), action), exactReturn(t, mdp, action)
		for _, level := range []float64{0.05, 0.15, 0.35, 0.5, 0.95} {
			wantNear(t, "a quantile", got.Quantile(level), want.Quantile(level), 0.05)
		}
	}
	for _, task.Rule = range []risk.Rule{risk.CVaRLimit{Alpha: 0.05, Limit: 1}, risk.MeanCVaR{Alpha: 0.2, Lambda: 1}} {
		wantNear(t, "the careful return", solved(t, task).MeanReturn, 0.5, 1e-12)
	}
}

// The chain's return spans 0 to 3.44, with a deviation of 0.87. Its mean alone is 0.69 away from it.
func TestEveryHeadLearnsTheChainsDistribution(t *testing.T) {
	mdp := classic.Chain()
	want := exactReturn(t, mdp, classic.Risky)
	for _, agent := range []string{"dqn", "qrdqn", "c51", "erdqn"} {
		got := returnAt(solved(t, mdpTask(t, agent, mdp)).Networks[0], mdp.Observation(0), classic.Risky)
		wantNear(t, agent+"'s mean", got.Mean(), want.Mean(), 0.1)
		if agent != "dqn" {
			t.Logf("%s: Wasserstein distance %.3f", agent, risk.Wasserstein(got, want))
			wantNear(t, agent+"'s Wasserstein distance", risk.Wasserstein(got, want), 0, 0.15)
		}
	}
}

// Comeback's first step pays 3.5 on average. The mean then bets, for 1 more, and the CVaR rule does not.
func TestTargetFollowsTheMeanOrThePolicy(t *testing.T) {
	mdp := classic.Comeback()
	for target, want := range map[string]float64{TargetMean: 3.5 + 0.9, TargetPolicy: 3.5} {
		task := mdpTask(t, "qrdqn", mdp)
		task.Settings.Target, task.Rule = target, risk.MeanCVaR{Alpha: 0.2, Lambda: 1}
		got := returnAt(solved(t, task).Networks[0], mdp.Observation(0), classic.Safe)
		wantNear(t, "the start's worth under target "+target, got.Mean(), want, 0.2)
	}
}

func TestQRDQNBalancesCartPole(t *testing.T) {
	solution := solved(t, Task{NewEnv: classic.CartPole, Settings: presetOf(t, "qrdqn", "cartpole"), Seed: 1})
	if solution.MeanReturn < 475 || solution.Steps > 50_000 || len(solution.Returns) != 100 {
		t.Errorf("%g over %d episodes after %d steps", solution.MeanReturn, len(solution.Returns), solution.Steps)
	}
}

func shortCartPole(t *testing.T, agent string) Task {
	s := presetOf(t, agent, "cartpole")
	s.Hidden, s.Batch, s.Quantiles, s.StopEarly = []int{16}, 16, 8, false
	s.Steps, s.Warmup, s.Replay, s.TrainEvery, s.EvalEvery, s.EvalEpisodes = 2000, 200, 700, 2, 300, 2
	return Task{NewEnv: classic.CartPole, Settings: s, Seed: 1}
}

func TestSolveCountsItsWorkAndKeepsTheBestNetwork(t *testing.T) {
	task := shortCartPole(t, "dqn")
	var evaluations []float64
	earned := 0.0
	task.Observe = func(p Progress) {
		if p.Evaluation != nil {
			evaluations = append(evaluations, *p.Evaluation)
		}
		if p.Episode != nil {
			earned += *p.Episode
			wantNear(t, "the return so far, at 1 a step", earned, float64(p.Step), 0)
		}
	}
	solution := solved(t, task)
	if solution.Steps != 2000 || solution.Updates != 900 || len(evaluations) != 7 {
		t.Errorf("%d steps, %d updates, %d evaluations", solution.Steps, solution.Updates, len(evaluations))
	}
	kept, err := newEvaluator(task, solution.Networks[0], 1).evaluate(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "the kept network's evaluation", kept, slices.Max(evaluations), 0)

	task.Observe, task.Settings.StopEarly, task.Settings.Goal = nil, true, math.Floor(evaluations[0])
	if steps := solved(t, task).Steps; steps != 300 {
		t.Errorf("stopped after %d steps, want 300", steps)
	}
}

func TestSeedsDoNotDependOnThreadsOrEachOther(t *testing.T) {
	task := shortCartPole(t, "qrdqn")
	task.Seeds = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	serial := solved(t, task)
	runtime.GOMAXPROCS(8)
	parallel := solved(t, task)
	task.Seed, task.Seeds = 3, 1
	third := bytesOf(t, solved(t, task).Networks[0])
	if !slices.Equal(serial.Returns, parallel.Returns) ||
		!bytes.Equal(third, bytesOf(t, serial.Networks[2])) || !bytes.Equal(third, bytesOf(t, parallel.Networks[2])) {
		t.Error("the results differ")
	}
}

func TestSeveralNetworksActOnTheirAverage(t *testing.T) {
	// Each network favours an outer action, and on average the middle one is best.
	var networks []*Network
	for _, edge := range []float64{3, -3} {
		training := toyTraining(t, "qrdqn", 1)
		training.Problem.Actions = 3
		training.Start = Start{Returns: []risk.Distribution{risk.Point(edge), risk.Point(1), risk.Point(-edge)}, Outcome: risk.Point(0)}
		networks = append(networks, newRun(training).online)
	}
	if action := newPolicy(networks, nil, nil).decide([]float32{0}); action.Index != 1 {
		t.Errorf("chose %d", action.Index)
	}
}

func TestALimitDecidesWhichNetworkIsKept(t *testing.T) {
	task := Task{NewEnv: classic.Gamble().Env, Settings: presetOf(t, "iqn", "gamble"), Seed: 1, Rule: risk.CVaRLimit{Alpha: 0.05}}
	task.Settings.Steps, task.Settings.EvalEvery = 2000, 100
	solution := solved(t, task)
	if !slices.ContainsFunc(solution.Curve, func(e Evaluation) bool { return e.MeanReturn > 0.6 }) {
		t.Fatalf("no early network took the bet: %v", solution.Curve)
	}
	wantNear(t, "the worst return", slices.Min(solution.Returns), 0.5, 0)
}

func TestAStoppedSeedKeepsItsLastValueInTheCurve(t *testing.T) {
	got := meanCurve([]Curve{{{10, 1}, {20, 5}}, {{10, 3}, {20, 1}, {25, 7}}})
	if want := (Curve{{10, 2}, {20, 3}, {25, 6}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// brittle breaks, with all its fellows, once they have taken so many steps.
type brittle struct {
	env.Env
	left *atomic.Int64
}

var errBroken = errors.New("broken")

func (e brittle) Step(action env.Action) env.Step {
	step := e.Env.Step(action)
	if e.left.Add(-1) < 0 {
		step.Reward, step.Truncated = math.NaN(), true
	}
	return step
}

func (e brittle) Err() error {
	if e.left.Load() < 0 {
		return errBroken
	}
	return nil
}

func TestTrainingResumesExactlyAfterItsEnvironmentBreaks(t *testing.T) {
	for agent, newEnv := range map[string]func() env.Env{"iqn": classic.CartPole, "d4pg": classic.Pendulum} {
		task := Task{NewEnv: newEnv, Settings: presetOf(t, agent, ""), Seed: 1}
		s := &task.Settings
		s.Hidden, s.Quantiles, s.Batch, s.Steps, s.Warmup, s.EvalEvery, s.EvalEpisodes = []int{4}, 3, 4, 300, 20, 100, 1
		whole := solved(t, task)
		for _, steps := range []int64{0, 57, 103, 310} { // At once, in training, in an evaluation, and after one.
			path, broken, left := filepath.Join(t.TempDir(), "checkpoint"), task, new(atomic.Int64)
			left.Store(steps)
			broken.NewEnv, broken.Checkpoints = func() env.Env { return brittle{newEnv(), left} }, NewCheckpoints(path, "job")
			if _, err := Solve(t.Context(), broken); !errors.Is(err, errBroken) {
				t.Fatalf("%s after %d steps: %v", agent, steps, err)
			}
			broken.NewEnv, broken.Checkpoints = newEnv, resumed(t, path)
			pieced := solved(t, broken)
			if !slices.Equal(pieced.Curve, whole.Curve) || !slices.Equal(bytesOf(t, pieced.Networks[0]), bytesOf(t, whole.Networks[0])) {
				t.Errorf("%s after %d steps: the curve is %v, and unbroken %v", agent, steps, pieced.Curve, whole.Curve)
			}
		}
	}
}

func TestAnAgentEarnsWhatItsNetworksScored(t *testing.T) {
	for name, rule := range map[string]risk.Rule{"cartpole": risk.Mean{}, "comeback": risk.StaticCVaR{Alpha: 0.25}} {
		newEnv := map[string]func() env.Env{"cartpole": classic.CartPole, "comeback": classic.Comeback().Env}[name]
		task := Task{NewEnv: newEnv, Settings: presetOf(t, "qrdqn", name), Seed: 1, Rule: rule}
		task.Settings.Steps, task.Settings.Hidden = 1500, []int{16}
		solution, world, seeds := solved(t, task), newEnv(), rand.NewPCG(task.Seed, scoringStream)
		agent, err := NewAgent(solution.Networks, rule)
		if err != nil || agent.Spec().Features != world.Spec().Features {
			t.Fatalf("%s: %v", name, err)
		}
		for _, want := range solution.Returns[:20] {
			step := world.Step(agent.Begin(world.Reset(rand.New(rand.NewPCG(seeds.Uint64(), episodeStream)))))
			earned := step.Reward
			for ; !step.Done(); earned += step.Reward {
				step = world.Step(agent.Continue(step.Observation, step.Reward))
			}
			wantNear(t, name+"'s return", earned, want, 0)
		}
	}
}
