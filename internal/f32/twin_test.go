package f32

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A kernel call takes its slices from an allocator, changes some of them, and
// may return a number.
type (
	allocator func(n int) []float32
	call      func(alloc allocator) float32
)

// eachCall visits every kernel at sizes on both sides of its vectors, tiles and panels.
func eachCall(visit func(name string, c call)) {
	for _, n := range []int{0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 17, 31, 32, 33, 51, 103} {
		for name, c := range vectorCalls(n) {
			visit(fmt.Sprint(name, n), c)
		}
	}
	shapes := []Shape{{0, 3, 5, 0}, {0, 3, 5, 2}, {1, 300, 65, 0}, {3, 513, 19, 0}, {530, 9, 70, 0}, {7, 17, 261, 0}, {64, 64, 64, 0}, {1, 1, 128, 0}}
	for _, rows := range []int{1, 2, 5, 13, 23} {
		for _, in := range []int{1, 3, 8, 12, 29} {
			for _, out := range []int{1, 2, 8, 9, 16, 23, 32, 40, 48, 63, 102} {
				shapes = append(shapes, Shape{rows, in, out, 0}, Shape{rows, in, out, 5})
			}
		}
	}
	for _, s := range shapes {
		for name, c := range productCalls(s) {
			visit(fmt.Sprint(name, s), c)
		}
	}
}

func vectorCalls(n int) map[string]call {
	quantile := func(kappa float32) call {
		return func(a allocator) float32 {
			targets := n*7%13 + n%2
			return QuantileLoss(a(n), a(n), absolute(a(n)), a(targets), absolute(a(targets)), kappa)
		}
	}
	pull := func(kappa float32) call {
		return void(func(a allocator) {
			targets := n*7%13 + n%2
			QuantileGradient(a(n), a(n), absolute(a(n)), a(targets), absolute(a(targets)), kappa, 0.3)
		})
	}
	return map[string]call{
		"Dot":        func(a allocator) float32 { return Dot(a(n), a(n)) },
		"Affine":     void(func(a allocator) { Affine(a(n), a(n), 0.7, -2) }),
		"AddScaled":  void(func(a allocator) { AddScaled(a(n), a(n), 0.7) }),
		"CopySign":   void(func(a allocator) { CopySign(a(n), a(n), a(n)) }),
		"AddProduct": void(func(a allocator) { AddProduct(a(n), a(n), a(n)) }),
		"Approach":   void(func(a allocator) { Approach(a(n), a(n), 0.3) }),
		"Gate": void(func(a allocator) {
			output := a(n)
			for i, v := range output {
				output[i] = max(v, 0)
			}
			Gate(a(n), output)
		}),
		"Adam": void(func(a allocator) {
			step := AdamStep{MeanGain: 0.1, SquareGain: 0.2, Rate: 0.3, Epsilon: 0.05, Keep: 0.9}
			step.Apply(a(n), a(n), a(n), absolute(a(n)))
		}),
		"Pinball":         quantile(0),
		"Huber":           quantile(0.5),
		"PinballGradient": pull(0),
		"HuberGradient":   pull(0.5),
		"Softmax": func(a allocator) float32 {
			logits := a(n + 1)
			Affine(logits, logits, 16, -32)
			return Softmax(a(n+1), logits)
		},
	}
}

func productCalls(s Shape) map[string]call {
	x, w, y := s.Rows*s.In, s.In*(s.Out+s.Gap)-s.Gap, s.Rows*s.Out
	var m Multiplier
	return map[string]call{
		"Linear":        void(func(a allocator) { m.Forward(a(y), a(x), a(w), a(s.Out), s, false) }),
		"ReLU":          void(func(a allocator) { m.Forward(a(y), a(x), a(w), a(s.Out), s, true) }),
		"ParamGradient": void(func(a allocator) { m.ParamGradient(a(w), a(s.Out), a(x), a(y), s) }),
		"InputGradient": void(func(a allocator) { m.InputGradient(a(x), a(y), a(w), s) }),
	}
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	compareKernels(t, &vectorised, func(got, want float32) bool { return near(got, want, 2e-5) })
}

func TestWideKernelsGiveTheSameBits(t *testing.T) {
	compareKernels(t, &wide, func(got, want float32) bool { return got == want })
}

// compareKernels makes every call with a set of kernels turned off, and then on.
func compareKernels(t *testing.T, on *bool, agree func(got, want float32) bool) {
	if !*on {
		t.Skip("this processor lacks these kernels")
	}
	defer func() { *on = true }()
	eachCall(func(name string, c call) {
		*on = false
		want := runGuarded(t, name, c)
		*on = true
		got := runGuarded(t, name, c)
		for i := range want {
			if !agree(got[i], want[i]) {
				t.Fatalf("%s: value %d is %g, and the twin's is %g", name, i, got[i], want[i])
			}
		}
	})
}

// runGuarded returns the call's result and what it left in all its slices.
// They are unaligned and lie between guards, which spoil any result that reads
// them and must not be written.
func runGuarded(t *testing.T, name string, c call) []float32 {
	const margin, guard = 67, 3e30
	rng := rand.New(rand.NewPCG(1, 2))
	var buffers [][]float32
	values := []float32{c(func(n int) []float32 {
		buffer := slices.Repeat([]float32{guard}, n+2*margin)
		buffers = append(buffers, buffer)
		copy(buffer[margin:], random(rng, n))
		return buffer[margin : margin+n : margin+n]
	})}
	for _, buffer := range buffers {
		end := len(buffer) - margin
		if slices.ContainsFunc(slices.Concat(buffer[:margin], buffer[end:]), func(v float32) bool { return v != guard }) {
			t.Fatalf("%s wrote outside a slice", name)
		}
		values = append(values, buffer[margin:end]...)
	}
	return values
}

// onBothPaths runs a test on the kernels in use and on the portable ones.
func onBothPaths(t *testing.T, test func(*testing.T)) {
	t.Run(Kernels(), test)
	if vectorised {
		vectorised = false
		defer func() { vectorised = true }()
		t.Run(Kernels(), test)
	}
}

func void(f func(allocator)) call {
	return func(a allocator) float32 { f(a); return 0 }
}

func random(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = 2*rng.Float32() - 1
	}
	return x
}

func absolute(x []float32) []float32 {
	for i, v := range x {
		x[i] = max(v, -v)
	}
	return x
}

// near is absolute up to a size of 1 and relative above it. NaN is near nothing.
func near(got, want float32, tolerance float64) bool {
	return math.Abs(float64(got-want)) <= tolerance*max(1, math.Abs(float64(want)))
}
