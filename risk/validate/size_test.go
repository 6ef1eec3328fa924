package validate_test

import (
	"testing"

	"github.com/drl-trade/drl-trade/risk/validate/validatetest"
)

func TestExactForecastsFailOneTimeInTwenty(t *testing.T) {
	validatetest.GARCH{Shock: 0.02, Leverage: 0.12, Memory: 0.9, Degrees: 6}.CheckSize(t, 2000, 250, 1000)
}
