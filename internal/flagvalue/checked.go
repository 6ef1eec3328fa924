package flagvalue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Checked is a flag's value that knows which values make sense.
type Checked struct {
	pflag.Value
	kind string
	// Check judges the field however it was set, in the rest of a sentence that starts with the flag's name.
	Check func() error
}

// Type implements [pflag.Value].
func (c Checked) Type() string { return c.kind }

// Between is a number from low to high. A whole one may be written as 1e5.
func Between[T int | float64](field *T, low, high T) Checked {
	kind := strings.TrimSuffix(fmt.Sprintf("%T", low), "64")
	parse := func(text string) (T, error) {
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return 0, errors.New("not a number")
		}
		if float64(T(number)) != number {
			return 0, fmt.Errorf("not a valid %s from %v to %v", kind, low, high)
		}
		return T(number), nil
	}
	return Checked{Of(field, parse, func(number T) string { return fmt.Sprint(number) }), kind, func() error {
		if *field >= low && *field <= high {
			return nil
		}
		return fmt.Errorf("must be from %v to %v, not %v", low, high, *field)
	}}
}

// ListBetween is such numbers between commas. Unlike pflag's slices, a second Set replaces the first.
func ListBetween[T int | float64](field *[]T, low, high T, longest int) Checked {
	var number T
	one := Between(&number, low, high)
	parse := func(text string) (numbers []T, err error) {
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
			err = cmp.Or(err, one.Set(item))
			numbers = append(numbers, number)
		}
		return numbers, err
	}
	format := func(numbers []T) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ",") }
	return Checked{Of(field, parse, format), one.kind + "s", func() (err error) {
		if len(*field) > longest {
			return fmt.Errorf("takes up to %d values, not %d", longest, len(*field))
		}
		for _, number = range *field {
			err = cmp.Or(err, one.Check())
		}
		return err
	}}
}

// OneOf is one of some names, in any letter case.
func OneOf(field *string, allowed ...string) Checked {
	parse := func(text string) (string, error) { return strings.ToLower(text), nil }
	return Checked{Of(field, parse, func(name string) string { return name }), "name", func() error {
		if slices.Contains(allowed, *field) {
			return nil
		}
		return fmt.Errorf("must be one of %s, not %q", strings.Join(allowed, ", "), *field)
	}}
}

// Bool is true or false.
func Bool(field *bool) Checked {
	parse := func(text string) (on bool, err error) {
		if on, err = strconv.ParseBool(text); err != nil {
			err = errors.New("neither true nor false")
		}
		return on, err
	}
	return Checked{Of(field, parse, strconv.FormatBool), "bool", func() error { return nil }}
}
