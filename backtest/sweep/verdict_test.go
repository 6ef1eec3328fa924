package sweep

import (
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/risk/validate"
)

func TestVerdictSaysHowTheBestTrialKeptItsLimit(t *testing.T) {
	for cvar, want := range map[float64]string{0.009: "limit held", 0.0102: "no more than chance", 0.02: "was broken", 0.2: "was broken"} {
		for _, sharpe := range []report.Figure{-1, 1} {
			var c Selection
			c.Best.Strategy = report.Strategy{Sharpe: sharpe, CVaR: report.Figure(cvar), LimitTest: report.JudgeLimit(validate.Tails{Alpha: 0.05}, cvar, 0.01, 1000)}
			if got := c.verdict(1); !strings.Contains(got, want) {
				t.Errorf("a CVaR of %v: %s", cvar, got)
			}
		}
	}
}
