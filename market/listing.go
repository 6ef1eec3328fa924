package market

import (
	"math"
	"time"

	"github.com/drl-trade/drl-trade/data"
)

// A silence must pass both of these before it ends a listing, so that neither a
// long holiday in daily bars nor a weekend in minute bars does.
const (
	longestSilenceBars = 5
	longestSilence     = 14 * 24 * time.Hour
)

// Quote gives an asset's latest close as of the last bar of past, and whether it
// is listed then. An asset is listed from its first price until it has been
// silent for two weeks and five bars: the past alone cannot tell a holiday from the end.
func Quote(past *data.Prices, asset int) (price float64, listed bool) {
	closes, now := past.Assets[asset].Close, past.Len()-1
	for bar := now; bar >= 0; bar-- {
		if now-bar > longestSilenceBars && past.Times[now].Sub(past.Times[bar]) > longestSilence {
			break
		}
		if !math.IsNaN(closes[bar]) {
			return closes[bar], true
		}
	}
	return math.NaN(), false
}
