// Package flagvalue holds the kinds of flag that pflag lacks, and reads their
// values from TOML files. Each prints as it is typed, so a value can be read
// from one flag and set on another. It imports nothing of ours.
package flagvalue

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// NewSet returns an empty set that lists its flags in the order they were added.
func NewSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	return flags
}

type value[T any] struct {
	field  *T
	parse  func(string) (T, error)
	format func(T) string
}

// Of makes a flag of any field.
func Of[T any](field *T, parse func(string) (T, error), format func(T) string) pflag.Value {
	return value[T]{field, parse, format}
}

// Parsed makes a flag that has no default to show, and is never read back as text.
func Parsed[T any](field *T, parse func(string) (T, error)) pflag.Value {
	return Of(field, parse, func(T) string { return "" })
}

func (v value[T]) Type() string   { return "value" }
func (v value[T]) String() string { return v.format(*v.field) }

func (v value[T]) Set(text string) error {
	parsed, err := v.parse(text)
	if err == nil {
		*v.field = parsed
	}
	return err
}

// List is names with commas between them.
func List(field *[]string) pflag.Value {
	return Of(field, parseList, func(names []string) string { return strings.Join(names, ",") })
}

// GrowingList is a [List] that keeps what it held when it is given again, so that answers can be pasted after earlier ones.
func GrowingList(field *[]string) pflag.Value {
	parse := func(text string) ([]string, error) {
		added, err := parseList(text)
		return slices.Concat(*field, added), err
	}
	return Of(field, parse, func(items []string) string { return strings.Join(items, ",") })
}

func parseList(text string) ([]string, error) {
	names := strings.Split(text, ",")
	for i := range names {
		if names[i] = strings.TrimSpace(names[i]); names[i] == "" {
			return nil, errors.New("a name is empty")
		}
	}
	return names, nil
}

// Optional is a number that stays nil unless it is given.
func Optional(field **float64) pflag.Value {
	parse := func(text string) (*float64, error) {
		number, err := ParseShare(text)
		return &number, err
	}
	return Of(field, parse, func(number *float64) string {
		if number == nil {
			return ""
		}
		return formatNumber(*number)
	})
}

// Fraction is written as 0.015 or 1.5%. A bare number of 1 or more is refused,
// since its writer most likely meant a percentage.
func Fraction(field *float64) pflag.Value { return Of(field, parseFraction, formatFraction) }

// PositiveFraction is a [Fraction] whose zero value stands for a default, and so cannot be given.
// Where a bare number could also be meant as it stands, being at most the ceiling, both readings are offered.
func PositiveFraction(field *float64, ceiling float64) pflag.Value {
	parse := func(text string) (float64, error) {
		fraction, err := parseFraction(text)
		if bare, _ := ParseShare(text); err != nil && bare >= 1 && bare <= ceiling {
			err = fmt.Errorf("that could be %s or %g%%; write one of those", formatFraction(bare), bare)
		} else if err == nil && fraction <= 0 {
			err = errors.New("it must be above 0")
		}
		return fraction, err
	}
	return Of(field, parse, func(fraction float64) string {
		if fraction == 0 {
			return ""
		}
		return formatFraction(fraction)
	})
}

// ParseShare reads a finite number, with or without a percent sign.
func ParseShare(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if percent {
		// An exponent, not a division, so that 1.1% is the very number that 0.011 is.
		digits = strings.TrimSpace(digits) + "e-2"
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, errors.New("write a number with a decimal point, such as 0.015 or 1.5%")
	}
	return number, nil
}

func parseFraction(text string) (float64, error) {
	fraction, err := ParseShare(text)
	if err == nil && math.Abs(fraction) >= 1 && !strings.Contains(text, "%") {
		return 0, fmt.Errorf("that would be %.10g%%; write %g%% or %.10g", 100*fraction, fraction, fraction/100)
	}
	return fraction, err
}

func formatFraction(fraction float64) string {
	if math.Abs(fraction) >= 1 {
		return formatNumber(100*fraction) + "%"
	}
	return formatNumber(fraction)
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
