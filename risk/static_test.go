package risk

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/drl-trade/drl-trade/internal/approx"
)

func TestStaticCVaRBetsWhenBehindOrSafelyAhead(t *testing.T) {
	const safe, bet = 0, 1
	choices := []Choice{{Return: Point(0)}, {Return: Empirical([]float64{-2, 2, 2, 2})}}
	for threshold, want := range map[float64]int{
		4:  bet,  // Shortfalls 4 and 3.
		0:  safe, // 0 and 0.5.
		-3: bet,  // Both 0, so the mean decides.
	} {
		if got := (StaticCVaR{Alpha: 0.25, Threshold: threshold}).Choose(choices); got != want {
			t.Errorf("threshold %g: chose %d, want %d", threshold, got, want)
		}
	}
}

func TestStaticCVaRCarriesWhatIsLeftToMakeUp(t *testing.T) {
	// 1 + 0.5·Z reaches 4 when Z reaches 6.
	if got := (StaticCVaR{Threshold: 4}).After(1, 0.5).Threshold; got != 6 {
		t.Errorf("got %g, want 6", got)
	}
}

var staticChoices = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Choice {
	return Choice{
		Return: Empirical(rapid.SliceOfN(rapid.Float64Range(-5, 5), 1, 8).Draw(t, "returns")),
		Cost:   rapid.Float64Range(0, 1).Draw(t, "cost"),
	}
}), 1, 4)

func TestStaticCVaRWithTheWholeTailIsTheMean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		choices := staticChoices.Draw(t, "choices")
		rule := StaticCVaR{Alpha: 1, Threshold: rapid.Float64Range(-9, 9).Draw(t, "threshold")}
		if got, want := rule.Choose(choices), (Mean{}).Choose(choices); got != want {
			t.Fatalf("chose %d, want %d", got, want)
		}
	})
}

func TestStaticCVaROpensOnTheBestTailOfOneStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		choices, alpha := staticChoices.Draw(t, "choices"), rapid.Float64Range(0.01, 1).Draw(t, "alpha")
		rule := StaticCVaR{Alpha: alpha}.Open(func(float64) []Choice { return choices })
		greedy := MeanCVaR{Alpha: alpha, Lambda: 1}
		got, want := rule.Score(choices[rule.Choose(choices)]), greedy.Score(choices[greedy.Choose(choices)])
		if !approx.Equal(got, want, 1e-9) {
			t.Fatalf("the tail's mean is %g, want %g", got, want)
		}
	})
}
