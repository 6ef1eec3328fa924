package study_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// riskMetrics takes returns to be normal, with an exponentially weighted variance.
type riskMetrics struct {
	normal          risk.Distribution
	alpha, variance float64
}

func fitRiskMetrics(bars []forecast.Bar, spec forecast.Spec) forecast.Forecaster {
	quantiles := make([]float64, 200)
	for i := range quantiles {
		quantiles[i] = distuv.UnitNormal.Quantile((float64(i) + 0.5) / 200)
	}
	m := &riskMetrics{normal: risk.Empirical(quantiles), alpha: spec.Alpha}
	for i := range bars {
		m.Observe(bars[i : i+1])
	}
	return m
}

func (m *riskMetrics) Observe(bar []forecast.Bar) {
	m.variance = 0.94*m.variance + 0.06*bar[0].Return*bar[0].Return
}

func (m *riskMetrics) Forecast(weights []float64) forecast.Forecast {
	return forecast.Scaled(m.normal, math.Abs(weights[0])*math.Sqrt(m.variance), m.alpha)
}

func (m *riskMetrics) Clone() forecast.Forecaster { return new(*m) }

func Example_ownForecaster() {
	prices, err := data.Load(nil, data.Options{To: "1991-12-31"})
	if err != nil {
		log.Fatal(err)
	}
	s := study.Study{Inputs: study.Inputs{Prices: prices}, Settings: study.DefaultSettings()}
	s.Settings.Seeds, s.Settings.Tuning = 1, map[string]string{"steps": "100"}
	s.Forecasters = []forecast.Method{{Name: "riskmetrics", Fit: fitRiskMetrics}}

	record, err := s.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	mine := report.Summarise(record).Forecasts[1]
	fmt.Printf("%s was breached on %.0f%% of bars\n", mine.Name, 100*mine.BreachRate)
	// Output: riskmetrics was breached on 5% of bars
}
