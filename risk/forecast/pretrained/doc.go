// Package pretrained forecasts the distribution of an asset's next return with a
// small network that was trained on simulated markets alone. It has seen no real
// price, so it needs no fit and leaks nothing into a backtest.
//
// A [Tracker] follows the bars and sums them up as a [Row], which a [Predictor]
// turns into a [Forecast]. `make pretrained` rebuilds the weights; do so after any
// change to the features. Of ours it imports only risk and internal/nn.
package pretrained
