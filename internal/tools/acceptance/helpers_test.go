//go:build acceptance

package acceptance

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// dataFile is a path under the folder of outside data.
func dataFile(t testing.TB, parts ...string) string {
	t.Helper()
	root := os.Getenv("DRL_TRADE_DATA")
	if root == "" {
		t.Fatal("set DRL_TRADE_DATA to the folder that holds prices/, price-files/ and reference/")
	}
	return filepath.Join(append([]string{root}, parts...)...)
}

// within logs a figure and fails the test unless it lies from low to high.
func within(t testing.TB, name string, got, low, high float64) {
	t.Helper()
	if got >= low && got <= high {
		t.Logf("%s = %.5g", name, got)
		return
	}
	t.Errorf("%s = %.5g, want %g to %g", name, got, low, high)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
