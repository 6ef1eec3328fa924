package f32

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkProducts(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, s := range []Shape{{64, 256, 256, 0}, {64, 64, 64, 0}, {64, 64, 2, 0}, {64, 4, 64, 0}, {128, 64, 140, 0}, {2560, 32, 32, 0}, {1, 256, 256, 0}} {
		x, w, y, biases := random(rng, s.Rows*s.In), random(rng, s.In*s.Out), random(rng, s.Rows*s.Out), random(rng, s.Out)
		dx, dw := make([]float32, len(x)), make([]float32, len(w))
		var m Multiplier
		run := func(name string, product func()) {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", s.Rows, s.In, s.Out, name), func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(2e-9*float64(s.Rows*s.In*s.Out*b.N)/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
		run("Forward", func() { m.Forward(y, x, w, biases, s, true) })
		run("ParamGradient", func() { m.ParamGradient(dw, biases, x, y, s) })
		run("InputGradient", func() { m.InputGradient(dx, y, w, s) })
	}
}

func BenchmarkQuantileLoss(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	grad, estimates, targets, levels := random(rng, 51), random(rng, 51), random(rng, 51), absolute(random(rng, 51))
	for b.Loop() {
		QuantileLoss(grad, estimates, levels, targets, levels, 1)
	}
}

func BenchmarkSoftmax(b *testing.B) {
	logits, dst := random(rand.New(rand.NewPCG(1, 2)), 51), make([]float32, 51)
	for b.Loop() {
		Softmax(dst, logits)
	}
}

func BenchmarkAdam(b *testing.B) {
	for _, n := range []int{11_000, 93_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 2))
			params, grads, mean, square := random(rng, n), random(rng, n), make([]float32, n), make([]float32, n)
			step := AdamStep{MeanGain: 0.1, SquareGain: 0.001, Rate: 1e-3, Epsilon: 1e-8, Keep: 0.999}
			for b.Loop() {
				step.Apply(params, grads, mean, square)
			}
		})
	}
}

func BenchmarkQuantileGradient(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	grad, estimates, targets, levels := random(rng, 51), random(rng, 51), random(rng, 51), absolute(random(rng, 51))
	for b.Loop() {
		QuantileGradient(grad, estimates, levels, targets, levels, 1, 1)
	}
}
