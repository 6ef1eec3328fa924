package validate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// watch forecasts the tail of fatTailed, whatever the outcomes turn out to be.
func watch(bars int, outcome func(bar int) float64) *Alarm {
	m := Monitor{Alpha: 0.05}
	for bar := 0; bar < bars && m.Alarm() == nil; bar++ {
		m.Observe(outcome(bar), fatVaR, fatCVaR)
	}
	return m.Alarm()
}

func TestMonitorRarelyAlarmsOnRightForecasts(t *testing.T) {
	for _, bars := range []int{252, 2520} {
		within(t, "false alarms", share(1000, func(rng *rand.Rand) bool {
			return watch(bars, func(int) float64 { return fatTailed(rng) }) != nil
		}), 0, 0.05)
	}
}

// With fills at the next close, a forecast is made before the outcome of the
// one before it is known, so right forecasts are breached in pairs a little
// more often than the theory assumes.
func TestMonitorBearsBreachesInPairs(t *testing.T) {
	const afterBreach = 0.10
	within(t, "false alarms", share(1000, func(rng *rand.Rand) bool {
		m, chance := Monitor{Alpha: 0.05, Overlap: 1}, 0.05
		for range 2520 {
			outcome, next := 0.0, 0.05*(1-afterBreach)/0.95
			if rng.Float64() < chance {
				outcome, next = -fatVaR-(fatCVaR-fatVaR)*rng.ExpFloat64(), afterBreach
			}
			m.Observe(outcome, fatVaR, fatCVaR)
			chance = next
		}
		return m.Alarm() != nil
	}), 0, 0.05)
}

func TestMonitorCatchesDoubledLosses(t *testing.T) {
	medianDelay := func(onset int) float64 {
		var delays []float64
		for seed := range uint64(201) {
			rng := rand.New(rand.NewPCG(seed, 0))
			alarm := watch(onset+2000, func(bar int) float64 {
				if bar < onset {
					return fatTailed(rng)
				}
				return 2 * fatTailed(rng)
			})
			delays = append(delays, float64(alarm.Bar-onset))
		}
		slices.Sort(delays)
		return delays[len(delays)/2]
	}
	within(t, "bars to the alarm, from the start", medianDelay(0), 1, 60)
	within(t, "bars to the alarm, after five good years", medianDelay(1260), 1, 100)
}

func TestMonitorNamesTheFault(t *testing.T) {
	for want, c := range map[Fault]struct {
		every int
		loss  float64
	}{TooManyBreaches: {4, fatVaR + 0.01}, TooDeep: {20, 3 * fatCVaR}, TooFewBreaches: {1, 0}} {
		alarm := watch(1000, func(bar int) float64 {
			if bar%c.every == 0 {
				return -c.loss
			}
			return 0
		})
		if alarm == nil || alarm.Fault != want {
			t.Errorf("alarm %v, want %v", alarm, want)
		}
	}
}

func TestMonitorSkipsBarsWithoutRisk(t *testing.T) {
	m := Monitor{Alpha: 0.05}
	for range 500 {
		m.Observe(0, 0, 0)
		m.Observe(math.NaN(), fatVaR, fatCVaR)
	}
	near(t, "evidence", m.Evidence(), 1)
}
