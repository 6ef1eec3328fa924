package risk

import (
	"fmt"
	"math"
	"strings"
)

// Params are the settings that the built-in rules draw on.
type Params struct {
	// Alpha is the size of the tail.
	Alpha float64
	// Limit is the CVaR that the cvar rule allows.
	Limit float64
	// Lambda is the aversion to risk. Nil takes the rule's own default.
	Lambda *float64
}

// Default aversions to risk.
const (
	DefaultVarianceLambda = 8
	DefaultMeanCVaRLambda = 0.25
)

// RuleNames lists what [NamedRule] knows.
func RuleNames() []string {
	return []string{"cvar", "variance", "sharpe", "mean-cvar", "static-cvar", "mean"}
}

// TakesLambda reports whether a built-in rule has an aversion to risk. Each has it on a scale of its own.
func TakesLambda(name string) bool { return name == "variance" || name == "mean-cvar" }

// NamedRule returns the built-in rule of that name.
func NamedRule(name string, p Params) (Rule, error) {
	switch name {
	case "mean":
		return Mean{}, nil
	case "cvar":
		return CVaRLimit{Alpha: p.Alpha, Limit: p.Limit}, nil
	case "static-cvar":
		return StaticCVaR{Alpha: p.Alpha}, nil
	case "sharpe":
		return Sharpe{}, nil
	case "variance":
		lambda := p.lambdaOr(DefaultVarianceLambda)
		if !(lambda >= 0) || math.IsInf(lambda, 0) {
			return nil, fmt.Errorf("the variance rule needs a lambda of 0 or more, not %g", lambda)
		}
		return MeanVariance{Lambda: lambda}, nil
	case "mean-cvar":
		lambda := p.lambdaOr(DefaultMeanCVaRLambda)
		if !(lambda >= 0 && lambda <= 1) {
			return nil, fmt.Errorf("the mean-cvar rule needs a lambda from 0 to 1, not %g", lambda)
		}
		return MeanCVaR{Alpha: p.Alpha, Lambda: lambda}, nil
	}
	return nil, fmt.Errorf("unknown policy %q: choose from %s", name, strings.Join(RuleNames(), ", "))
}

func (p Params) lambdaOr(fallback float64) float64 {
	if p.Lambda == nil {
		return fallback
	}
	return *p.Lambda
}
