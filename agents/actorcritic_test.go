package agents

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/risk"
)

// wager stakes a control from 0 to 2 on a normal return of mean 1 and deviation 1, and ends.
func wager(b *Batch, row int, rng *rand.Rand) {
	stake := 2 * rng.Float32()
	b.Controls[row], b.Rewards[row] = stake, stake*float32(1+rng.NormFloat64())
}

func wagerTraining(t *testing.T, agent string, rule risk.Rule) Training {
	s := presetOf(t, agent, "")
	s.Hidden, s.Steps, s.Kappa, s.Quantiles = []int{32}, 1500, 0, 41
	s.LearningRate, s.FinalRate, s.SupportMin, s.SupportMax = 0.01, 0, -6, 10
	problem := Problem{Shape: Shape{Items: 1, Features: 1}, Low: []float64{0}, High: []float64{2}}
	return Training{Settings: s, Problem: problem, Source: sourceFunc(wager), Rule: rule, Seed: 1}
}

func TestTheActorFindsEachRulesStake(t *testing.T) {
	// A stake a has mean a, variance a² and a CVaR at 10% of 0.755·a.
	for name, c := range map[string]struct {
		head string
		rule risk.Rule
		want float64
	}{
		"scalar mean":          {HeadScalar, nil, 2},
		"mean":                 {HeadQuantile, risk.Mean{}, 2},
		"variance":             {HeadQuantile, risk.MeanVariance{Lambda: 1.25}, 0.8},
		"categorical variance": {HeadCategorical, risk.MeanVariance{Lambda: 1.25}, 0.8},
		"cvar":                 {HeadQuantile, risk.CVaRLimit{Alpha: 0.1, Limit: 0.9}, 1.2},
		"cvar-greedy":          {HeadQuantile, risk.MeanCVaR{Alpha: 0.1, Lambda: 1}, 0},
	} {
		training := wagerTraining(t, "d4pg", c.rule)
		training.Settings.Head = c.head
		action := newPolicy([]*Network{trained(t, training)}, nil, nil).decide([]float32{0})
		wantNear(t, name, action.Controls[0], c.want, 0.2)
	}
}

func TestAnActorRefusesWhatItCannotMaximise(t *testing.T) {
	expectile := wagerTraining(t, "d4pg", nil)
	expectile.Settings.Head = HeadExpectile
	for want, training := range map[string]Training{
		"has none":    wagerTraining(t, "d4pg", risk.StaticCVaR{}),
		"means alone": wagerTraining(t, "ddpg", risk.Sharpe{}),
		"expectile":   expectile,
	} {
		if _, err := Train(t.Context(), training); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestANaNLeavesEveryPartAsItWas(t *testing.T) {
	r := newRun(wagerTraining(t, "d4pg", nil))
	before := bytesOf(t, r.online.frozen())
	r.Source.Sample(r.batch, r.rng)
	r.batch.Rewards[3] = float32(math.NaN())
	if err := r.update(); !errors.Is(err, ErrDiverged) || !bytes.Equal(bytesOf(t, r.online.frozen()), before) {
		t.Errorf("the update gave %v, or changed the weights", err)
	}
}

func TestParallelActorsRepeatAndResumeExactly(t *testing.T) {
	s := presetOf(t, "d4pg", "pendulum")
	s.Hidden, s.Batch, s.Actors = []int{8}, 8, 3
	s.Steps, s.Warmup, s.EvalEvery, s.EvalEpisodes = 1000, 100, 1000, 1
	task := Task{NewEnv: classic.Pendulum, Settings: s, Seed: 1}
	threads := runtime.GOMAXPROCS(1)
	defer runtime.GOMAXPROCS(threads)
	whole := solved(t, task)

	runtime.GOMAXPROCS(4)
	path := filepath.Join(t.TempDir(), "checkpoint")
	ctx, observe := interruptAt(t, 700) // In the middle of a round, and of each actor's second episode.
	task.Checkpoints, task.Observe = NewCheckpoints(path, "job"), observe
	if _, err := Solve(ctx, task); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	task.Checkpoints, task.Observe = resumed(t, path), nil
	if pieced := solved(t, task); pieced.Steps != 1000 || !bytes.Equal(bytesOf(t, pieced.Networks[0]), bytesOf(t, whole.Networks[0])) {
		t.Errorf("after %d steps the models differ", pieced.Steps)
	}
}
