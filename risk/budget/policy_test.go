package budget

import (
	"math"
	"testing"
)

func TestCPPIHoldsAMultipleOfItsCushion(t *testing.T) {
	p := CPPI(daily(Loss), 0.2).Policy(0.1, []float64{1.6, 0.25}) // 8 cushions at 20%, and at least 6
	for name, c := range map[string]struct {
		used, timeLeft, held, want float64
	}{
		"buys to the band's bottom":    {0, 0.5, 0, 0.6},
		"rests inside the band":        {0, 0.5, 0.7, 0.7},
		"sells to the band's top":      {0.04, 0.5, 1, 8 * 0.06 / 0.96},
		"stops at the cap":             {-0.2, 0.5, 0, 1},
		"forgets gains before it ends": {-0.2, 0.005, 1, 0.8},
		"leaves at the floor":          {0.1, 0.5, 1, 0},
	} {
		if got := p.Exposure(State{Used: c.used, TimeLeft: c.timeLeft, Volatility: 0.2, Held: c.held}); !near(got, c.want, 1e-12) {
			t.Errorf("%s: got %g, want %g", name, got, c.want)
		}
	}
}

func TestFallToCash(t *testing.T) {
	terms, s := daily(Loss), State{Used: 0.04, TimeLeft: 0.5, Volatility: 0.2}
	stop := StopLoss(terms, 0.2).Policy(0.08, []float64{1, 0.3})
	if got, want := FallToCash(stop, s), 1-(1-0.99*0.08)/0.96; !near(got, want, 1e-8) {
		t.Errorf("got %g, want %g", got, want)
	}
	s.Spent = true
	if got := FallToCash(stop, s); got != 0 {
		t.Errorf("with the budget spent, got %g", got)
	}
	if got := FallToCash(VolTarget(terms, 0.2).Policy(0.05, []float64{0.3}), s); !math.IsNaN(got) {
		t.Errorf("a volatility target never sells out, yet got %g", got)
	}
}

func TestTunedDistrustsOddForecasts(t *testing.T) {
	terms := weekly(Loss)
	terms.BarsPerYear = 12
	p := simulator(t, terms, 1).Tuned(CPPI)
	for _, volatility := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		for _, s := range []State{{TimeLeft: 1, Volatility: volatility, Usual: 0.2}, {TimeLeft: 1, Volatility: 0.2, Usual: volatility}} {
			if got := p.Exposure(s); got != 0 {
				t.Errorf("holds %g in %+v", got, s)
			}
		}
	}
	if got := p.Exposure(State{TimeLeft: 1, Volatility: 1e-6, Usual: 0.8}); !(0 < got && got < 0.5) {
		t.Errorf("holds %g of a wild book whose prices have stalled", got)
	}
}
