package approx

import (
	"math"
	"testing"
)

func TestNaNIsNearNothing(t *testing.T) {
	nan := math.NaN()
	if !Equal(1, 1.5, 0.5) || Equal(1, 2, 0.5) || Equal(2, 1, 0.5) || Equal(nan, 1, 1) || Equal(1, nan, 1) || Equal(1, 1, nan) {
		t.Error("Equal is wrong")
	}
}
