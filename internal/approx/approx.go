// Package approx compares numbers in tests.
package approx

// Equal reports whether got is within tolerance of want. It is false if any of them is NaN.
func Equal[T ~float32 | ~float64](got, want, tolerance T) bool {
	return got-want <= tolerance && want-got <= tolerance
}
