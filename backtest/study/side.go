package study

import "github.com/drl-trade/drl-trade/risk"

// A side is the calibrated forecast for one position or portfolio, in units of its volatility, and its record.
type side struct {
	calibration risk.Calibration
	nextBar     risk.Distribution
	// issued holds the tails whose outcome is not yet known, the latest last.
	issued              []risk.Tail
	breaches, forecasts int
}

func (s *side) issue(forecast risk.Distribution) {
	tail := s.calibration.Correct(forecast)
	tail.Reshape(&s.nextBar, forecast, s.calibration.Alpha)
	s.issued = append(s.issued, tail)
}

func (s *side) resolve(outcome float64) {
	if s.forecasts++; -outcome > s.issued[0].VaR {
		s.breaches++
	}
	s.calibration.Learn(s.issued[0], outcome)
	s.issued = append(s.issued[:0], s.issued[1:]...)
}
