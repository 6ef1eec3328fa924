package report

import (
	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/drl-trade/drl-trade/backtest"
)

// StrategyFrame has a row a strategy. Its columns are named as in JSON.
func (s *Summary) StrategyFrame() dataframe.DataFrame {
	rows := s.Strategies
	return dataframe.New(
		seriesOf(rows, "name", series.String, func(r Strategy) string { return r.Name }),
		figures(rows, "cagr", func(r Strategy) Figure { return r.CAGR }),
		figures(rows, "volatility", func(r Strategy) Figure { return r.Volatility }),
		figures(rows, "sharpe", func(r Strategy) Figure { return r.Sharpe }),
		figures(rows, "sortino", func(r Strategy) Figure { return r.Sortino }),
		figures(rows, "calmar", func(r Strategy) Figure { return r.Calmar }),
		figures(rows, "max_drawdown", func(r Strategy) Figure { return r.MaxDrawdown }),
		figures(rows, "worst_year", func(r Strategy) Figure { return orUndefined(r.WorstYear) }),
		figures(rows, "worst_12_months", func(r Strategy) Figure { return orUndefined(r.Worst12Months) }),
		figures(rows, "var", func(r Strategy) Figure { return r.VaR }),
		figures(rows, "cvar", func(r Strategy) Figure { return r.CVaR }),
		figures(rows, "exposure", func(r Strategy) Figure { return r.Exposure }),
		figures(rows, "turnover", func(r Strategy) Figure { return r.Turnover }),
		figures(rows, "costs", func(r Strategy) Figure { return r.Costs }),
	)
}

// ForecastFrame has a row a forecaster. Its columns are named as in JSON.
func (s *Summary) ForecastFrame() dataframe.DataFrame {
	rows := s.Forecasts
	return dataframe.New(
		seriesOf(rows, "name", series.String, func(r Forecast) string { return r.Name }),
		figures(rows, "breach_rate", func(r Forecast) Figure { return r.BreachRate }),
		figures(rows, "pinball", func(r Forecast) Figure { return r.Pinball }),
		figures(rows, "fz0", func(r Forecast) Figure { return r.FZ0 }),
		figures(rows, "kupiec_p", func(r Forecast) Figure { return r.KupiecP }),
		figures(rows, "christoffersen_p", func(r Forecast) Figure { return r.ChristoffersenP }),
		figures(rows, "es_ratio", func(r Forecast) Figure { return r.ESRatio }),
		figures(rows, "es_p", func(r Forecast) Figure { return r.ESP }),
	)
}

// EquityFrame has a row a bar: its time, then each strategy's equity.
func EquityFrame(record *backtest.Record) dataframe.DataFrame {
	columns := []series.Series{seriesOf(record.Prices.Times, "time", series.String, record.Prices.Clock.Stamp)}
	for _, track := range record.Tracks {
		columns = append(columns, series.New(track.Equity, series.Float, track.Name))
	}
	return dataframe.New(columns...)
}

func figures[T any](rows []T, name string, figure func(T) Figure) series.Series {
	return seriesOf(rows, name, series.Float, func(row T) float64 { return float64(figure(row)) })
}

func seriesOf[T, V any](rows []T, name string, kind series.Type, value func(T) V) series.Series {
	return series.New(each(rows, value), kind, name)
}
