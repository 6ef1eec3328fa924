package agents

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// checkedValue is a flag's value that knows which values make sense.
type checkedValue interface {
	pflag.Value
	// check returns the rest of a sentence that starts with the flag's name.
	check() error
}

type number[T int | float64] struct {
	value     *T
	low, high T
}

func between[T int | float64](value *T, low, high T) number[T] { return number[T]{value, low, high} }

func (n number[T]) String() string { return fmt.Sprint(*n.value) }

func (n number[T]) Type() string { return strings.TrimSuffix(fmt.Sprintf("%T", n.low), "64") }

func (n number[T]) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return errors.New("not a number")
	}
	if *n.value = T(value); float64(*n.value) != value {
		return fmt.Errorf("not a valid %s from %v to %v", n.Type(), n.low, n.high)
	}
	return nil
}

func (n number[T]) check() error {
	if *n.value >= n.low && *n.value <= n.high {
		return nil
	}
	return fmt.Errorf("must be from %v to %v, not %v", n.low, n.high, *n.value)
}

// list is numbers between commas. Unlike pflag's slices, a second Set replaces the first.
type list[T int | float64] struct {
	values    *[]T
	low, high T
	longest   int
}

func listOf[T int | float64](values *[]T, low, high T, longest int) list[T] {
	return list[T]{values, low, high, longest}
}

func (l list[T]) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(*l.values), "[]"), " ", ",")
}

func (l list[T]) Type() string { return between(nil, l.low, l.high).Type() + "s" }

func (l list[T]) Set(text string) error {
	var values []T
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		var value T
		if err := between(&value, l.low, l.high).Set(field); err != nil {
			return err
		}
		values = append(values, value)
	}
	*l.values = values
	return nil
}

func (l list[T]) check() error {
	if len(*l.values) > l.longest {
		return fmt.Errorf("takes up to %d values, not %d", l.longest, len(*l.values))
	}
	for _, value := range *l.values {
		if err := between(&value, l.low, l.high).check(); err != nil {
			return err
		}
	}
	return nil
}

type word struct {
	value   *string
	allowed []string
}

func oneOf(value *string, allowed ...string) word { return word{value, allowed} }

func (w word) String() string { return *w.value }

func (word) Type() string { return "name" }

func (w word) Set(text string) error {
	*w.value = strings.ToLower(text)
	return nil
}

func (w word) check() error {
	if slices.Contains(w.allowed, *w.value) {
		return nil
	}
	return fmt.Errorf("must be one of %s, not %q", strings.Join(w.allowed, ", "), *w.value)
}

type toggle struct{ value *bool }

func (t toggle) String() string { return strconv.FormatBool(*t.value) }

func (toggle) Type() string { return "bool" }

func (toggle) IsBoolFlag() bool { return true }

func (t toggle) Set(text string) (err error) {
	if *t.value, err = strconv.ParseBool(text); err != nil {
		return errors.New("neither true nor false")
	}
	return nil
}

func (toggle) check() error { return nil }
