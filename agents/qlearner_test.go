package agents

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/risk"
)

// firstMiss returns a scalar learner's target less its estimate, in size, for
// a batch of one row, from a network that starts at the given values.
func firstMiss(training Training, values []float64, prepare func(*qLearner, *Batch)) float64 {
	training.Problem.Actions, training.Settings.Batch = len(values), 1
	for _, value := range values {
		training.Start.Returns = append(training.Start.Returns, risk.Point(value))
	}
	r := newRun(training)
	prepare(r.learner.(*qLearner), r.batch)
	return math.Sqrt(2 * r.learner.Backward())
}

func TestTargetOnTruncationAndTermination(t *testing.T) {
	training := toyTraining(t, "dqn", 1)
	training.Problem.Market = false
	for discount, want := range map[float32]float64{0.9: 10, 0: 1} {
		got := firstMiss(training, []float64{0, 10}, func(_ *qLearner, b *Batch) { b.Rewards[0], b.Discounts[0] = 1, discount })
		wantNear(t, "the target", got, want, 1e-5)
	}
}

func TestDoubleQValuesTheOnlineChoiceByTheTargetNetwork(t *testing.T) {
	training := toyTraining(t, "dqn", 1)
	training.Problem.Market = false
	for double, want := range map[bool]float64{false: 7, true: 3} {
		training.Settings.Double = double
		got := firstMiss(training, []float64{0, 10}, func(l *qLearner, b *Batch) {
			copy(l.next.network.parts[0].Layers()[1].Biases, []float32{7, 3})
			b.Discounts[0] = 1
		})
		wantNear(t, "the target", got, want, 1e-5)
	}
}

// stayPut is a chooser that never trades.
type stayPut struct{ Source }

func (stayPut) ChooseNext(_ int, choices []risk.Choice, _ risk.Distribution) int {
	return risk.Best(choices, func(c risk.Choice) float64 { return -c.Cost })
}

func TestMarketTargetPaysTheCostOfTheNextMove(t *testing.T) {
	// Values are 0 and 1 and the discount is 2. Action 1 stays, and its reward of −1 makes its target exact.
	for _, c := range []struct {
		target string
		cost   float32
		want   float64
	}{
		{TargetMean, 0.25, 3 + 2*(1-0.25)},
		{TargetMean, 5, 3},
		{TargetPolicy, 0.25, 3},
	} {
		training := toyTraining(t, "dqn", 1)
		training.Settings.Target, training.Source = c.target, stayPut{}
		got := firstMiss(training, []float64{0, 1}, func(_ *qLearner, b *Batch) {
			b.Rewards, b.Costs, b.Discounts[0] = []float32{3, -1}, []float32{0, c.cost, c.cost, 0}, 2
		})
		wantNear(t, "action 0's target", got*math.Sqrt2, c.want, 1e-5)
	}
}

func TestEveryAgentLearnsAMarket(t *testing.T) {
	// From either position it pays to follow the signal, which earns 0.25 a bar and
	// costs 0.05. With a discount of one half, what follows is worth 0.2.
	for _, agent := range discreteAgents {
		t.Run(agent, func(t *testing.T) {
			training := toyTraining(t, agent, 1000)
			training.Settings.Levels = LevelsTails
			network := trained(t, training)
			p := network.NewPredictor()
			p.Predict([]float32{-1, 1})
			for row, drift := range []float64{-0.5, 0.5} {
				wantNear(t, "the worth of cash", p.Mean(row, 0), 0.2, 0.06)
				wantNear(t, "the worth of the asset", p.Mean(row, 1), 0.2+drift, 0.06)
				outcome := risk.Point(0)
				p.Outcome(&outcome, row)
				if network.HasOutcome() {
					wantNear(t, "the 5% quantile", outcome.SmoothQuantile(0.05), drift+distuv.UnitNormal.Quantile(0.05), 0.1)
				} else if agent != "dqn" || len(outcome.Values) > 0 {
					t.Errorf("it has no outcome, and forecasts %v", outcome)
				}
			}
		})
	}
}

func TestStartGivesItsDistributionsInEveryState(t *testing.T) {
	start := Start{Returns: []risk.Distribution{risk.Point(-1), risk.Point(2)}, Outcome: risk.Point(3)}
	for _, agent := range discreteAgents {
		training := toyTraining(t, agent, 1)
		training.Start = start
		p := newRun(training).online.frozen().NewPredictor()
		p.Predict([]float32{-3, 5})
		for row := range 2 {
			wantNear(t, agent+"'s first return", p.Mean(row, 0), -1, 1e-3)
			wantNear(t, agent+"'s second return", p.Mean(row, 1), 2, 1e-3)
			var outcome risk.Distribution
			if p.Outcome(&outcome, row); agent != "dqn" {
				wantNear(t, agent+"'s outcome", outcome.Mean(), 3, 1e-3)
			}
		}
	}
}

// combine is linear, so its gradient must be its transpose: ⟨combine(x), y⟩ = ⟨x, separate(y)⟩.
func TestDuelingGradientIsTheTranspose(t *testing.T) {
	training, rng := toyTraining(t, "qr-rainbow", 1), rand.New(rand.NewPCG(1, 2))
	q := newQOutputs(training.Settings, training.Problem)
	x, y := make([]float32, q.width), make([]float32, q.width)
	for i := range x {
		x[i], y[i] = rng.Float32(), rng.Float32()
	}
	clear(q.ofValue(y, 0)) // No loss reads the value.
	combined, separated := slices.Clone(x), slices.Clone(y)
	q.combine(combined)
	q.separate(separated)
	wantNear(t, "the product", float64(f32.Dot(combined, y)), float64(f32.Dot(x, separated)), 1e-4)
}

func TestUpdatesAndPredictionsAllocateNothing(t *testing.T) {
	for _, agent := range discreteAgents {
		for _, target := range []string{TargetMean, TargetPolicy} {
			training := toyTraining(t, agent, 1000)
			training.Settings.Target = target
			r := newRun(training)
			p := r.online.NewPredictor()
			var d risk.Distribution
			step := func() {
				if err := (offlineLoop{r}).advance(t.Context()); err != nil {
					t.Fatal(err)
				}
				p.Predict(r.batch.Next)
				p.Return(&d, 1, 1)
				p.Outcome(&d, 1)
			}
			if allocations := testing.AllocsPerRun(20, step); allocations > 0 {
				t.Errorf("%s, target %s: %g allocations", agent, target, allocations)
			}
		}
	}
}

func TestRankingFollowsTheTargetNetwork(t *testing.T) {
	training := toyTraining(t, "qrdqn", 20)
	training.Settings.TargetEvery, training.Settings.Target, training.Settings.Double = 3, TargetMean, false
	r := newRun(training)
	l, whole := r.learner.(*qLearner), r.target.NewPredictor()
	for range training.Settings.Steps {
		r.Source.Sample(r.batch, r.rng)
		whole.Predict(r.batch.Next)
		if err := r.update(); err != nil || l.ranker.partial == nil {
			t.Fatalf("%v, or every output was computed", err)
		}
		for i, got := range l.selector.(meanSelector) {
			wantNear(t, "a next action's mean", float64(got), whole.Mean(i/l.outputs.actions, i%l.outputs.actions), 1e-5)
		}
	}
}
