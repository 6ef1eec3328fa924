package report

// FileNames lists what [Save] writes.
func FileNames() []string {
	return []string{"summary.json", "equity.csv", "returns.csv", "decisions.csv", "forecasts.csv", "trades.csv", "report.html"}
}
