package explore

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/agents/replay"
	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

const gamma = 0.9

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func configFor(e env.Env) Config { return Config{Spec: e.Spec(), Gamma: gamma, Seed: 1} }

func mustNew(t *testing.T, name string, e env.Env) Explorer {
	t.Helper()
	explorer, err := New(name, configFor(e))
	if err != nil {
		t.Fatal(err)
	}
	return explorer
}

// play shows the observer that many steps of a policy, and returns them.
func play(e env.Env, observer Observer, steps int, rng *rand.Rand, act func([]float32) env.Action) (played []replay.Transition) {
	observation := slices.Clone(e.Reset(rng))
	for range steps {
		action := act(observation)
		step := e.Step(action)
		t := replay.Transition{Observation: observation, Next: slices.Clone(step.Observation), Action: action.Index, Reward: float32(step.Reward)}
		for _, control := range action.Controls {
			t.Controls = append(t.Controls, float32(control))
		}
		if !step.Terminated {
			t.Discount = gamma
		}
		observer.Observe(t, step.Done(), rng)
		if played, observation = append(played, t), t.Next; step.Done() {
			observation = slices.Clone(e.Reset(rng))
		}
	}
	return played
}

func playRandomly(e env.Env, observer Observer, steps int) []replay.Transition {
	rng := seeded(1)
	return play(e, observer, steps, rng, func([]float32) env.Action { return e.Spec().Sample(rng) })
}

// explore lets an explorer wrap a policy that knows only the given choices.
func explore(e env.Env, explorer Explorer, steps int, epsilon float64, choices []risk.Choice) []replay.Transition {
	rng := seeded(2)
	return play(e, explorer, steps, rng, func(observation []float32) env.Action {
		greedy := env.Action{Controls: make([]float64, len(e.Spec().Low))}
		return explorer.Act(Situation{Observation: observation, Choices: func() []risk.Choice { return choices }, Greedy: greedy, Epsilon: epsilon}, rng)
	})
}

func shareOf(action int, played []replay.Transition) (share float64) {
	for _, t := range played {
		if t.Action == action {
			share += 1 / float64(len(played))
		}
	}
	return share
}

func sureChoices(values ...float64) (choices []risk.Choice) {
	for _, value := range values {
		choices = append(choices, risk.Choice{Return: risk.Point(value)})
	}
	return choices
}

func TestEveryExplorerResumesExactly(t *testing.T) {
	for _, name := range Names() {
		e, choices := classic.CartPole(), sureChoices(0.1, 0)
		first, resumed := mustNew(t, name, e), mustNew(t, name, e)
		explore(e, first, 301, 0.5, choices)
		state, err := first.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		if resumed.UnmarshalBinary(append(slices.Clone(state), 0)) == nil {
			t.Errorf("%s accepted a state of the wrong size", name)
		}
		if err := resumed.UnmarshalBinary(state); err != nil {
			t.Fatal(err)
		}
		var ends [2][]byte
		for i, explorer := range []Explorer{first, resumed} {
			explore(e, explorer, 300, 0.5, choices)
			ends[i], _ = explorer.MarshalBinary()
		}
		if !bytes.Equal(ends[0], ends[1]) {
			t.Errorf("%s went another way after resuming", name)
		}
	}
}

func TestContinuousControlsAreExploredWithinBoundsOrRefused(t *testing.T) {
	for _, name := range Names() {
		e := classic.Pendulum()
		explorer, err := New(name, configFor(e))
		if err != nil {
			if !strings.Contains(err.Error(), "needs discrete actions") || strings.Count(err.Error(), name) > 1 {
				t.Error(err)
			}
			continue
		}
		var low, high float32
		for _, step := range explore(e, explorer, 300, 1, nil) {
			low, high = min(low, step.Controls[0]), max(high, step.Controls[0])
		}
		if low < -2 || low > -1.5 || high < 1.5 || high > 2 {
			t.Errorf("%s tried torques from %g to %g", name, low, high)
		}
	}
}

func TestUnknownNameListsTheKnown(t *testing.T) {
	if _, err := New("ucb", Config{}); err == nil || !strings.Contains(err.Error(), "epsilon, gaussian") {
		t.Errorf("got %v", err)
	}
}

func TestEpsilonStraysAsOftenAsAsked(t *testing.T) {
	e := classic.MountainCar()
	if got := shareOf(0, explore(e, mustNew(t, "epsilon", e), 10_000, 0.3, nil)); !approx.Equal(got, 0.8, 0.015) {
		t.Errorf("the greedy action's share is %g, want 0.7 + 0.3/3", got)
	}
}

func TestNoveltyDrivesTheCarFurtherThanChance(t *testing.T) {
	spread := func(name string) float64 {
		var positions []float64
		e := classic.MountainCar()
		for _, step := range explore(e, mustNew(t, name, e), 2000, 1, nil) {
			positions = append(positions, float64(step.Next[0]))
		}
		return stat.StdDev(positions, nil)
	}
	for _, name := range []string{"gaussian", "kde"} {
		if got, chance := spread(name), spread("epsilon"); got < 1.5*chance {
			t.Errorf("%s spreads positions by %g, and chance by %g", name, got, chance)
		}
	}
}

func TestDoubtFadesOnlyForWhatWasTried(t *testing.T) {
	e := classic.Gamble().Env()
	d := mustNew(t, "thompson", e).(*bootstrap)
	play(e, d, 2000, seeded(1), func([]float32) env.Action { return env.Action{Index: classic.Safe} })
	if doubts := d.doubts(e.Reset(seeded(1))); doubts[classic.Safe] > 0.01 || doubts[classic.Risky] < 0.2 {
		t.Errorf("the doubts are %v", doubts)
	}
}

func TestThompsonPicksAnActionAsOftenAsItMayBeBest(t *testing.T) {
	picks, rng := 0, seeded(1)
	for range 10_000 {
		picks += thompson(sureChoices(5, 0), []float64{3, 4}, rng)
	}
	// The gap of 5 is one standard error, and Φ(−1) = 0.1587.
	if !approx.Equal(float64(picks), 1587, 120) {
		t.Errorf("picked the worse one %d times", picks)
	}
}

func TestIDSPaysForInformationUnlessItIsNoisyOrDear(t *testing.T) {
	calm, noisy := risk.Empirical([]float64{-1, 1}), risk.Empirical([]float64{-9, 9})
	for name, c := range map[string]struct {
		choices []risk.Choice
		doubts  []float64
		want    int
	}{
		"a little worse but unknown": {sureChoices(0.05, 0), []float64{0.001, 1}, 1},
		"much worse":                 {sureChoices(10, 0), []float64{0.01, 1}, 0},
		"equal but for noise":        {[]risk.Choice{{Return: noisy}, {Return: calm}}, []float64{1, 1}, 1},
	} {
		if got := informationDirected(c.choices, c.doubts, nil); got != c.want {
			t.Errorf("%s: chose %d", name, got)
		}
	}
}

func TestQuotaLearnsWhetherOptimismPays(t *testing.T) {
	// Pessimists take the first action and optimists the second.
	beliefs := []risk.Choice{{Return: risk.Point(0)}, {Return: risk.Empirical([]float64{-1, 1})}}
	for paying := range 2 {
		mdp := classic.MDP{{{{Probability: 1, Next: classic.End}}, {{Probability: 1, Next: classic.End}}}}
		mdp[0][paying][0].Reward = 1
		e := mdp.Env()
		if got := shareOf(paying, explore(e, mustNew(t, "quota", e), 2000, 0.1, beliefs)[1000:]); got < 0.85 {
			t.Errorf("action %d pays, but its share is %g", paying, got)
		}
	}
}

func TestMeanBetween(t *testing.T) {
	d := risk.Empirical([]float64{1, 2, 3, 4})
	if low, middle := meanBetween(d, 0, 0.5), meanBetween(d, 0.375, 0.75); low != 1.5 || !approx.Equal(middle, 8.0/3, 1e-12) {
		t.Errorf("got %g and %g, want 1.5 and (2 + 3 + 3)/3", low, middle)
	}
}

func TestThePlannerLearnsTheCarsPhysics(t *testing.T) {
	planner, rng := NewPlanner(configFor(classic.MountainCar())), seeded(3)
	missed := 0.0
	for _, step := range playRandomly(classic.MountainCar(), planner, 4000)[3000:] {
		planner.Imagine(&step, rng)
		want := float64(step.Observation[1]) + 0.001*float64(step.Action-1) - 0.0025*math.Cos(3*float64(step.Observation[0]))
		missed += math.Abs(float64(step.Next[1])-want) / 1000
		if step.Reward != -1 {
			t.Fatalf("the reward is %g", step.Reward)
		}
	}
	if !approx.Equal(missed, 0, 0.0001) {
		t.Errorf("the speed is off by %g, and the engine adds 0.001", missed)
	}
}

func TestThePlannerKeepsAGambleRisky(t *testing.T) {
	e := classic.Gamble().Env()
	planner, rng := NewPlanner(configFor(e)), seeded(3)
	var rewards [2][]float64
	continued := 0
	for _, step := range playRandomly(e, planner, 3000) {
		planner.Imagine(&step, rng)
		rewards[step.Action] = append(rewards[step.Action], float64(step.Reward))
		if step.Discount != 0 {
			continued++
		}
	}
	for action, want := range [][2]float64{classic.Safe: {0.5, 0}, classic.Risky: {1, math.Sqrt(3)}} {
		if mean, spread := stat.MeanStdDev(rewards[action], nil); !approx.Equal(mean, want[0], 0.3) || !approx.Equal(spread, want[1], 0.3) {
			t.Errorf("action %d pays %g ± %g, want %v", action, mean, spread, want)
		}
	}
	if continued > 30 {
		t.Errorf("%d imagined episodes went on past the end", continued)
	}
}
