//go:build unix

package main

import (
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/drl-trade/drl-trade/internal/f32"
)

// reportProduct times a layer's three products beside the core's peak rate.
func reportProduct(out io.Writer, rounds int, seconds float64) {
	s := f32.Shape{Rows: 64, In: 256, Out: 256}
	matrix := func(n int) []float32 { return slices.Repeat([]float32{0.5}, n) }
	x, w, biases, dy := matrix(s.Rows*s.In), matrix(s.In*s.Out), matrix(s.Out), matrix(s.Rows*s.Out)
	dx, dw, dBiases, y := slices.Clone(x), slices.Clone(w), slices.Clone(biases), slices.Clone(dy)
	flops := float64(2 * s.Rows * s.In * s.Out)
	var m f32.Multiplier

	gigaflops := func(work func() float64) float64 {
		rates := make([]float64, rounds)
		for i := range rates {
			rates[i] = perCPUSecond(work, seconds/4) / 1e9
		}
		return median(rates)
	}
	peak := gigaflops(func() float64 { return f32.Spin(10_000) })
	if peak == 0 {
		return
	}
	fmt.Fprintf(out, "%-36s %5.1f GFLOP/s\n", "Peak of the core", peak)
	report := func(name string, product func()) {
		rate := gigaflops(func() float64 { product(); return flops })
		fmt.Fprintf(out, "%-36s %5.1f GFLOP/s, %.0f%% of the peak\n", name, rate, 100*rate/peak)
	}
	report("64×256 by 256×256, with bias, ReLU", func() { m.Forward(y, x, w, biases, s, true) })
	report("Its gradient by the parameters", func() { m.ParamGradient(dw, dBiases, x, dy, s) })
	report("Its gradient by the inputs", func() { m.InputGradient(dx, dy, w, s) })
}

// perCPUSecond repeats work, which says how much it did, for some CPU seconds.
func perCPUSecond(work func() float64, seconds float64) float64 {
	done, began := 0.0, cpuSeconds()
	for cpuSeconds()-began < seconds {
		for range 50 {
			done += work()
		}
	}
	return done / (cpuSeconds() - began)
}

// cpuSeconds is the time that all threads of this process have run for.
func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
