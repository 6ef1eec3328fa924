package agents_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/tabular"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

// comebackSpy notes the latest second action after each first reward.
type comebackSpy struct {
	env.Env
	first  float64
	second map[float64]int
}

func (s *comebackSpy) Step(action env.Action) env.Step {
	step := s.Env.Step(action)
	if step.Done() {
		s.second[s.first] = action.Index
	}
	s.first = step.Reward
	return step
}

func ruledTask(t *testing.T, agent, name string, rule risk.Rule) agents.Task {
	t.Helper()
	settings, err := agents.Preset(agent, name)
	if err != nil {
		t.Fatal(err)
	}
	return agents.Task{Settings: settings, Seed: 1, Rule: rule, NewEnv: func() env.Env {
		world, _ := classic.New(name)
		return world
	}}
}

func TestStaticCVaRReachesTheBestTailWhereOtherRulesDoNot(t *testing.T) {
	const alpha = 0.25
	mdp := classic.Comeback()
	for rule, optimal := range map[risk.Rule]bool{
		risk.StaticCVaR{Alpha: alpha}: true, risk.MeanCVaR{Alpha: alpha, Lambda: 1}: false, risk.Mean{}: false,
	} {
		task, second := ruledTask(t, "qrdqn", "comeback", rule), map[float64]int{}
		task.NewEnv = func() env.Env { return &comebackSpy{Env: mdp.Env(), second: second} }
		if _, err := agents.Solve(t.Context(), task); err != nil {
			t.Fatal(err)
		}
		// The last episodes were those that scored the policy.
		returns, listing := tabular.Returns(mdp, task.Settings.Gamma, func(state int, rewards []float64) int {
			if state == 0 {
				return 0
			}
			return second[rewards[0]]
		})
		best, searching := tabular.BestTail(mdp, task.Settings.Gamma, alpha)
		if err := errors.Join(listing, searching); err != nil {
			t.Fatal(err)
		}
		got := -returns.CVaR(alpha)
		t.Logf("%T: the worst quarter averages %g, of a possible %g", rule, got, best)
		if (got >= 0.98*best) != optimal {
			t.Fail()
		}
	}
}

func solvedBytes(ctx context.Context, task agents.Task) ([]byte, error) {
	solution, err := agents.Solve(ctx, task)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = agents.Model{Networks: map[string]*agents.Network{"agent": solution.Networks[0]}}.Write(&file)
	return file.Bytes(), err
}

func TestStaticCVaRWithTheWholeTailTrainsAsTheMean(t *testing.T) {
	var models [2][]byte
	for i, rule := range []risk.Rule{risk.StaticCVaR{Alpha: 1}, risk.Mean{}} {
		task := ruledTask(t, "qrdqn", "comeback", rule)
		task.Settings.Steps = 1000
		var err error
		if models[i], err = solvedBytes(t.Context(), task); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(models[0], models[1]) {
		t.Error("the models differ")
	}
}

func TestStaticCVaRResumesInMidEpisode(t *testing.T) {
	task := ruledTask(t, "qrdqn", "mountaincar", risk.StaticCVaR{Alpha: 0.1})
	task.Settings.Steps, task.Settings.EvalEpisodes, task.Settings.Hidden = 600, 1, []int{8}
	want, err := solvedBytes(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "checkpoint")
	ctx, interrupt := context.WithCancel(t.Context())
	task.Checkpoints, task.Observe = agents.NewCheckpoints(path, ""), func(p agents.Progress) {
		if p.Step == 450 {
			interrupt()
		}
	}
	if _, err := solvedBytes(ctx, task); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if task.Checkpoints, err = agents.ResumeCheckpoints(path, ""); err != nil {
		t.Fatal(err)
	}
	if got, err := solvedBytes(t.Context(), task); err != nil || !slices.Equal(got, want) {
		t.Errorf("the resumed model differs: %v", err)
	}
}

func TestStaticCVaRNeedsADistribution(t *testing.T) {
	if ruledTask(t, "dqn", "comeback", risk.StaticCVaR{Alpha: 0.1}).Validate() == nil {
		t.Error("dqn was accepted")
	}
}
