// Package budget learns how much to hold under a loss or drawdown budget.
//
// The aim is the most growth with the CVaR of a period's loss within the
// budget. By Rockafellar and Uryasev (2000), with a Lagrange multiplier, that is
//
//	max over policies and τ of E[growth − price·(loss − τ)⁺],
//
// at the price where the budget binds. For one threshold τ and one price it is
// an ordinary decision problem, once the state holds the room left above τ
// (Bäuerle and Ott, 2011). An [Actor] learns that inner problem for all
// thresholds, prices and terms at once, in simulation only. The outer one, of
// two numbers, is left to the tuner that also sizes the rivals.
//
// It may import risk, risk/budget, agents/head and the numeric kernels.
package budget

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk/budget"
)

// task is one inner problem.
type task struct {
	terms budget.Terms
	usual float64
	floor budget.Floor // at the threshold
	// price is that of a loss beyond the threshold, over the root of the period's years.
	price float64
}

// An actor's inputs: the state's, each from 0 to 1, and then the task's.
const (
	timeInput = iota
	cushionInput
	volatilityInput
	stateInputs
	actorInputs = stateInputs + 8
)

var actorConfig = nn.Config{Sizes: []int{actorInputs, 32, 32, 2}}

// coordinates places a state in the unit cube.
func (t *task) coordinates(s *budget.State, cushion float64) (time, room, volatility float64) {
	return math.Sqrt(s.TimeLeft), cushion / (cushion + t.floor.Size), s.Volatility / (s.Volatility + s.Usual)
}

// inputGain spreads a coordinate over about the range of the other inputs.
const inputGain = 4

func input(coordinate float64) float32 { return float32(inputGain * (coordinate - 0.5)) }

func describeState(row []float32, time, room, volatility float64) {
	row[timeInput], row[cushionInput], row[volatilityInput] = input(time), input(room), input(volatility)
}

// describe writes the task's inputs, held within the range that training covers.
func (t *task) describe(row []float32) {
	terms := t.terms.Simulated()
	for i, x := range [...]float64{
		logScaled(terms.BarsPerYear, 12, 252),
		logScaled(terms.Per.Years(), 1.0/12, 1),
		logScaled(t.reach(), leastReach, 30),
		logScaled(terms.Cost/t.usual, 3e-4, 0.1),
		logScaled(t.floor.Size, leastThreshold, mostThreshold),
		logScaled(t.price, prices[0], prices[len(prices)-1]),
		logScaled(budget.Sharpe(t.usual), 0.25, 0.6),
		2*terms.Delay - 1,
	} {
		row[stateInputs+i] = float32(x)
	}
}

// reach is the period's volatility at the cap, in thresholds.
func (t *task) reach() float64 {
	return t.terms.Cap * t.usual * math.Sqrt(t.terms.Per.Years()) / t.floor.Size
}

// logScaled maps low to −1.5 and high to 1.5.
func logScaled(x, low, high float64) float64 {
	return 3*math.Log(min(max(x, low), high)/low)/math.Log(high/low) - 1.5
}

// multipliers reads an actor's outputs as a band of exposures, in cushions over
// the forecast volatility. Outputs of zero are CPPI, with a multiplier of 7.5
// at a volatility of 16%.
func multipliers(out []float32) budget.Band {
	high := 1.2 * math.Exp(float64(out[0]))
	return budget.Band{Low: high / (1 + math.Exp(-1-float64(out[1]))), High: high}
}

// Actor is a learned policy for one kind of budget.
type Actor struct{ net *nn.MLP }

// newActor returns an actor that begins as CPPI.
func newActor(rng *rand.Rand) *Actor {
	net := nn.New(actorConfig, rng)
	layers := net.Layers()
	clear(layers[len(layers)-1].Weights)
	clear(layers[len(layers)-1].Biases)
	return &Actor{net}
}

// prices are those that the tuner tries.
var prices = []float64{1, 1.7, 3, 5, 9, 16, 32}

// costAversion has the actor trade as if costs were this much higher. Each is the least doubling with which,
// in simulation, it trades about as little as CPPI on the wildest books. It still grows faster there.
var costAversion = map[budget.Kind]float64{budget.Loss: 2, budget.Drawdown: 4}

// Candidates is the actor as a [budget.Family]: its size is the threshold, and
// its shape the price.
func (a *Actor) Candidates(t budget.Terms, usual float64) budget.Candidates {
	t.Cost *= costAversion[t.Kind]
	return budget.Candidates{
		Shapes: [][]float64{prices},
		Policy: func(size float64, shape []float64) budget.Policy {
			return a.tabulate(task{t, usual, t.Floor(size), shape[0]})
		},
	}
}
