package data

import (
	"errors"
	"fmt"
)

// UsageError is a fault in the Options, such as an unknown asset, rather than in a file.
type UsageError struct {
	Message string
	cause   error
}

func (e *UsageError) Error() string { return e.Message }
func (e *UsageError) Unwrap() error { return e.cause }

func usagef(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &UsageError{err.Error(), errors.Unwrap(err)}
}

// lineError is a fault on one line of a file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

func linef[N int | int32](line N, format string, args ...any) error {
	return &lineError{int(line), fmt.Sprintf(format, args...)}
}

// inFile puts the file's name before an error.
func inFile(name string, err error) error {
	if _, ok := err.(*lineError); ok { //nolint:errorlint // only an error that starts with its line
		return fmt.Errorf("%s, %w", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
