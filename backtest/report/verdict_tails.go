package report

import (
	"fmt"
	"strings"

	"github.com/drl-trade/drl-trade/internal/show"
)

// tails says whether the agent's forecasts were right, and better than the others.
// Its tests are not discounted for their number, which would favour the agent.
func (s *Summary) tails() (p paragraph) {
	if len(s.Forecasts) == 0 {
		return nil
	}
	f := s.Forecasts[0]
	if tailIsThin(f.Bars, s.Alpha) {
		p.say("There are too few bars to test the tail forecasts: %s of %s breached the %s VaR.",
			show.Count(f.Breaches), show.Count(f.Bars), show.Exact(s.Alpha))
		return p
	}
	outcome := "were calibrated"
	if faults := tailFaults(f, s.Alpha); len(faults) > 0 {
		outcome = "were not calibrated, with " + show.List(faults)
	}
	depth := ""
	if f.ESRatio.Defined() {
		depth = fmt.Sprintf(", and those losses were %s times the forecast", show.Number(f.ESRatio, 2))
	}
	p.say("The tails that %s forecast %s: the %s VaR was breached on %s of bars%s.", f.Name, outcome, show.Exact(s.Alpha), show.Percent(f.BreachRate, 1), depth)
	if f.ChristoffersenP < significance {
		p.say("Its breaches failed the test of independence, so they may come in runs.")
	}

	rivals := map[Finding][]string{}
	for _, other := range s.Forecasts[1:] {
		finding := other.Contest.Finding
		if finding == Same {
			finding = Noise
		}
		rivals[finding] = append(rivals[finding], other.Name)
	}
	clauses := clausesOf(
		clause{"beat %s", rivals[Better]}, clause{"lost to %s", rivals[Worse]}, clause{"was within noise of %s", rivals[Noise]})
	if len(clauses) > 0 {
		p.say("As a forecaster, it %s.", strings.Join(clauses, ", and "))
	}
	return p
}

func tailFaults(f Forecast, alpha float64) (faults []string) {
	if f.KupiecP < significance {
		faults = append(faults, either(float64(f.BreachRate) > alpha, "too many breaches", "too few breaches"))
	}
	if f.ESP < significance {
		faults = append(faults, either(f.ESRatio > 1, "losses deeper than forecast", "losses milder than forecast"))
	}
	return faults
}
