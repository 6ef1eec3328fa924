package tabular

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/risk"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gap(a, b Q) (widest float64) {
	for state := range a {
		widest = max(widest, floats.Distance(a[state], b[state], math.Inf(1)))
	}
	return widest
}

func sure(reward float64, next int) []classic.Outcome {
	return []classic.Outcome{{Probability: 1, Reward: reward, Next: next}}
}

// loop pays 1 for staying and 5 for leaving.
var loop = classic.MDP{{sure(5, classic.End), sure(1, 0)}}

func TestPlannersFindTheOptimalValues(t *testing.T) {
	for name, solve := range map[string]func(classic.MDP, float64) (Q, error){"value": ValueIteration, "policy": PolicyIteration} {
		// Staying for ever is worth 1/(1−0.9).
		if got := must(solve(loop, 0.9)); gap(got, Q{{5, 10}}) > 1e-9 {
			t.Errorf("%s iteration on the loop: %v", name, got)
		}
		if got := must(solve(classic.Chain(), 0.5)); gap(got, Q{{0, 0.9375}, {0, 0.875}, {0, 0.75}, {0, 0.5}}) > 1e-9 {
			t.Errorf("%s iteration on the chain: %v", name, got)
		}
		if _, err := solve(loop, 1); !errors.Is(err, ErrUnsettled) {
			t.Errorf("%s iteration without a discount: %v", name, err)
		}
	}
}

func TestSARSAFearsTheCliffAndQLearningDoesNot(t *testing.T) {
	// The path by the cliff pays 2, unless a slip, one time in ten, costs 18: then its mean is 0.
	cliff := classic.MDP{{sure(1, classic.End), sure(0, 1)}, {sure(2, classic.End), sure(-18, classic.End)}}
	learning, rng := Learning{Steps: 300_000, Gamma: 1, Epsilon: 0.2}, rand.New(rand.NewPCG(1, 0))
	if got := learning.QLearning(cliff, rng); gap(got, Q{{1, 2}, {2, -18}}) > 0.01 {
		t.Errorf("Q-learning: %v", got)
	}
	if got := learning.SARSA(cliff, rng); gap(got, Q{{1, 0}, {2, -18}}) > 0.4 {
		t.Errorf("SARSA: %v", got)
	}
}

func TestTheChainsReturnsAreEvenlySpread(t *testing.T) {
	want := risk.Empirical(floats.Span(make([]float64, 16), 0, 15.0/8))
	if got := must(Returns(classic.Chain(), 0.5, Always(classic.Risky))); risk.Wasserstein(got, want) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestComebackRewardsMemory(t *testing.T) {
	mdp := classic.Comeback()
	for want, policy := range map[float64]Policy{2: Always(classic.Safe), 1.5: Always(classic.Risky)} {
		if got := -must(Returns(mdp, 1, policy)).CVaR(0.25); got != want {
			t.Errorf("got %g, want %g", got, want)
		}
	}
	if got := must(BestTail(mdp, 1, 0.25)); got != 2.5 {
		t.Errorf("the best tail is %g, want 2.5", got)
	}
}

func TestCyclesAreRefused(t *testing.T) {
	_, listing := Returns(loop, 0.9, Always(1))
	_, searching := BestTail(loop, 0.9, 0.1)
	if !errors.Is(listing, ErrTooLarge) || !errors.Is(searching, ErrTooLarge) {
		t.Errorf("got %v and %v", listing, searching)
	}
}

// threeSteps draws an MDP whose states follow one another.
var threeSteps = rapid.Custom(func(t *rapid.T) (mdp classic.MDP) {
	for _, next := range []int{1, 2, classic.End} {
		actions := make([][]classic.Outcome, 2)
		for i := range actions {
			p := rapid.Float64Range(0.05, 0.95).Draw(t, "probability")
			for _, probability := range []float64{p, 1 - p} {
				reward := rapid.Float64Range(-3, 3).Draw(t, "reward")
				actions[i] = append(actions[i], classic.Outcome{Probability: probability, Reward: reward, Next: next})
			}
		}
		mdp = append(mdp, actions)
	}
	return mdp
})

func TestAllMethodsAgreeOnTheBestMean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mdp := threeSteps.Draw(t, "mdp")
		q := must(ValueIteration(mdp, 0.9))
		greedy := must(Returns(mdp, 0.9, func(state int, _ []float64) int { return q.Best(state) }))
		for _, got := range []float64{greedy.Mean(), must(BestTail(mdp, 0.9, 1)), floats.Max(must(PolicyIteration(mdp, 0.9))[0])} {
			if want := floats.Max(q[0]); !approx.Equal(got, want, 1e-7) {
				t.Fatalf("got %g, want %g", got, want)
			}
		}
	})
}
