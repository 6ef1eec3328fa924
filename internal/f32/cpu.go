package f32

// Kernels names the kernels in use: "AVX-512", "AVX2/FMA", "NEON" or "portable".
// The build tag purego forces the last.
func Kernels() string {
	switch {
	case !vectorised:
		return "portable"
	case wide:
		return "AVX-512"
	}
	return instructionSet
}

// Spin keeps the core's vector multiply-add units as busy as they can be, for
// some rounds of a few cycles, and returns the number of floating-point
// operations done. Timing it gives the core's peak rate. With portable kernels
// it returns 0.
func Spin(rounds int) (flops float64) {
	if !vectorised || rounds < 1 {
		return 0
	}
	if wide {
		return float64(rounds) * float64(spinWide(rounds))
	}
	return float64(rounds) * float64(spinSIMD(rounds))
}
