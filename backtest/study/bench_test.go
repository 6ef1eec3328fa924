package study_test

import (
	"testing"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
)

// BenchmarkSampleBacktest is the place to take a profile.
func BenchmarkSampleBacktest(b *testing.B) {
	s := study.Study{Inputs: study.Inputs{Prices: must(data.Load(nil, data.Options{}))}, Settings: study.DefaultSettings()}
	for b.Loop() {
		report.Summarise(must(s.Run(b.Context())))
	}
}
