package f32

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

var nan = float32(math.NaN())

func isNaN(v float32) bool { return math.IsNaN(float64(v)) }

func TestQuantileLossMatchesPyTorch(t *testing.T) {
	var reference struct {
		Cases []struct {
			Name               string
			Predicted, Targets [][]float32
			Taus               []float32
			Torch              []struct {
				Kappa, Loss float32
				Grad        [][]float32
			}
		}
	}
	text, err := os.ReadFile("testdata/quantile.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &reference); err != nil {
		t.Fatal(err)
	}
	onBothPaths(t, func(t *testing.T) {
		for _, c := range reference.Cases {
			n := len(c.Targets[0])
			weights := slices.Repeat([]float32{1 / float32(n*len(c.Targets))}, n)
			grad := make([]float32, len(c.Taus))
			for _, want := range c.Torch {
				var loss float32
				for row, targets := range c.Targets {
					loss += QuantileLoss(grad, c.Predicted[row], c.Taus, targets, weights, want.Kappa)
					if !slices.EqualFunc(grad, want.Grad[row], func(a, b float32) bool { return near(a, b, 1e-6) }) {
						t.Errorf("%s, kappa %g: gradient %v, want %v", c.Name, want.Kappa, grad, want.Grad[row])
					}
				}
				if !near(loss, want.Loss, 1e-6) {
					t.Errorf("%s, kappa %g: loss %g, want %g", c.Name, want.Kappa, loss, want.Loss)
				}
			}
		}
	})
}

func TestSoftmaxMatchesFloat64(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		for _, shift := range []float32{0, -1000, 1000} {
			logits := random(rand.New(rand.NewPCG(3, 4)), 51)
			Affine(logits, logits, 10, shift)
			var sum float64
			for _, v := range logits {
				sum += math.Exp(float64(v - shift))
			}
			got := slices.Clone(logits)
			if logSum, want := Softmax(got, got), shift+float32(math.Log(sum)); !near(logSum, want, 1e-6) {
				t.Errorf("log sum %g, want %g", logSum, want)
			}
			for i, v := range logits {
				if want := float32(math.Exp(float64(v-shift)) / sum); !near(got[i]/want, 1, 3e-6) {
					t.Errorf("probability %g, want %g", got[i], want)
				}
			}
		}
		got := []float32{-95, 5, float32(math.Inf(-1)), 5}
		if Softmax(got, got); !slices.Equal(got, []float32{0, 0.5, 0, 0.5}) {
			t.Errorf("vanishing probabilities give %v, want exact zeros", got)
		}
	})
}

// Training notices divergence by NaN, so no maximum or clamp may swallow one.
func TestNaNIsPassedOn(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		out, one := make([]float32, 1), []float32{1}
		new(Multiplier).Forward(out, []float32{nan}, one, one, Shape{1, 1, 1, 0}, true)
		if !isNaN(out[0]) {
			t.Errorf("ReLU gives %g", out[0])
		}
		for _, kappa := range []float32{0, 1} {
			grad := make([]float32, 9)
			loss := QuantileLoss(grad, make([]float32, 9), make([]float32, 9), []float32{nan}, one, kappa)
			if !isNaN(loss) || !isNaN(grad[0]) || !isNaN(grad[8]) {
				t.Errorf("kappa %g: loss %g, gradient %v", kappa, loss, grad)
			}
		}
		for at := range 9 {
			logits := make([]float32, 9)
			logits[at] = nan
			if logSum := Softmax(logits, logits); !isNaN(logSum) || !isNaN(logits[0]) {
				t.Errorf("NaN at %d: softmax %v, log sum %g", at, logits, logSum)
			}
		}
	})
}

func TestARowDoesNotDependOnItsBatch(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		var m Multiplier
		for _, s := range []Shape{{23, 12, 64, 0}, {23, 64, 141, 0}, {23, 300, 70, 0}, {23, 33, 2, 0}} {
			x, w, biases := random(rng, s.Rows*s.In), random(rng, s.In*s.Out), random(rng, s.Out)
			whole := make([]float32, s.Rows*s.Out)
			m.Forward(whole, x, w, biases, s, true)
			for rows := 1; rows < s.Rows; rows++ {
				first := rng.IntN(s.Rows - rows + 1)
				part := make([]float32, rows*s.Out)
				m.Forward(part, x[first*s.In:][:rows*s.In], w, biases, Shape{rows, s.In, s.Out, 0}, true)
				if !slices.Equal(part, whole[first*s.Out:][:len(part)]) {
					t.Errorf("%v: %d rows from row %d differ when taken alone", s, rows, first)
				}
			}
		}
	})
}

func TestDecayEndsInZeroNotInDenormals(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		ones, idle := slices.Repeat([]float32{1}, 9), make([]float32, 9)
		params, mean, square, follower := slices.Clone(ones), slices.Clone(ones), slices.Clone(ones), slices.Clone(ones)
		step := AdamStep{MeanGain: 0.1, SquareGain: 0.1, Rate: 0.01, Epsilon: 1e-8, Keep: 0.9}
		for range 1500 {
			step.Apply(params, idle, mean, square)
			Approach(follower, idle, 0.1)
			for _, v := range slices.Concat(params, mean, square, follower) {
				if v != 0 && max(v, -v) < 0x1p-126 {
					t.Fatalf("%g is denormal", v)
				}
			}
		}
		if !slices.Equal(params, idle) || !slices.Equal(follower, idle) {
			t.Errorf("parameters end at %v and their follower at %v, want zeros", params, follower)
		}
	})
}

func TestMisfitSlicesPanic(t *testing.T) {
	short, long := make([]float32, 3), make([]float32, 4)
	for name, misuse := range map[string]func(){
		"Dot":     func() { Dot(long, short) },
		"Forward": func() { new(Multiplier).Forward(short, long, long, long[:2], Shape{2, 2, 2, 0}, false) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}
