package backtest

import (
	"math"

	"github.com/shopspring/decimal"
)

// A float holds every whole number of so many bits, and every power of ten up to so many places.
const exactBits, exactPlaces = 53, 22

// rounded is [decimal.NewFromFloatWithExponent], without its big numbers where floats give the same.
func rounded(amount float64, places int32) decimal.Decimal {
	scaled := float64(amount * math.Pow10(int(places))) // The conversion keeps it from being fused.
	// Only a product that lands on a half can have been rounded across one.
	if whole := math.Round(scaled); math.Abs(scaled) < 1<<(exactBits-1) && math.Abs(scaled-whole) != 0.5 {
		return decimal.New(int64(whole), -places)
	}
	return decimal.NewFromFloatWithExponent(amount, -places)
}

// nearest is [decimal.Decimal.InexactFloat64], by one division where both its terms are exact.
func nearest(amount decimal.Decimal) float64 {
	if digits, places := amount.Coefficient(), int(-amount.Exponent()); digits.BitLen() <= exactBits && places >= 0 && places <= exactPlaces {
		return float64(digits.Int64()) / math.Pow10(places)
	}
	return amount.InexactFloat64()
}
