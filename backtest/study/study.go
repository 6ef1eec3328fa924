// Package study joins markets and agents. It trains a model on prices, tests it
// out of sample beside its rivals, and says what to hold next. It is the only
// package that knows both sides.
package study

import (
	"fmt"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/data"
)

const (
	// MinBars is the shortest history that can be trained on and tested.
	MinBars = 500
	// minTrainingBars come before the first tested bar.
	minTrainingBars = 250
)

// Study is a question put to some prices. Inputs and Settings decide its
// answers; the other fields may be nil, and change none.
type Study struct {
	Inputs   Inputs
	Settings Settings

	// Progress is told how many networks have been trained, one call at a time.
	Progress func(done, total int)
	// Cache shares trained networks with other studies.
	Cache *Cache
	// Checkpoints lets an interrupted [Study.Train] go on where it stopped.
	Checkpoints *agents.Checkpoints
}

// UsageError is a fault in the settings rather than in the data.
type UsageError = data.UsageError

func usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}
