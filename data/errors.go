package data

import "fmt"

// UsageError is a fault in the Options, such as an unknown asset, rather than in a file.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usagef(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}
