package sheet

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
	"github.com/drl-trade/drl-trade/internal/show"
)

const (
	tradingYear    = 252
	weeksPerYear   = 52
	longestHorizon = 10 * tradingYear
	longestList    = 12
	// leastAlpha leaves a tail of one scenario where the history is short.
	leastAlpha = 0.001
)

// Options say what a sheet measures. Errors name each by its flag.
type Options struct {
	// The first of the Horizons and of the Alphas are those of the contributions and the limit.
	// Without Horizons, those that suit the bars are taken.
	Horizons []int
	Alphas   []float64
	// Windows are stresses beside the built-in ones.
	Windows []Window
	// CVaRLimit is 0, and Budget nil, for none.
	CVaRLimit float64
	Budget    *Budget
	Seed      uint64
}

// DefaultOptions ask for the worst 5% of outcomes.
func DefaultOptions() Options {
	return Options{Alphas: []float64{0.05}, Seed: 1}
}

// usualHorizons are a day, ten days, a month and a year. For weeks and longer they are a bar, a month, a quarter and a year.
func usualHorizons(barsPerYear float64) []int {
	if barsPerYear > weeksPerYear {
		return []int{1, 10, 21, tradingYear}
	}
	year := max(1, int(math.Round(barsPerYear)))
	return slices.Compact([]int{1, max(1, year/12), max(1, year/4), year})
}

// Flags binds the options to flags.
func (o *Options) Flags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.Var(o.horizons(), "horizon", "numbers of `bars` ahead; the first is the one explained and limited (default 1,10,21,252; for weekly or monthly bars, up to a year)")
	flags.Var(flagvalue.Of(&o.Alphas, parseAlphas, formatAlphas), "alpha", "`shares` of outcomes that count as the worst, as 5%,1%")
	flags.Var(flagvalue.Parsed(&o.Windows, o.moreWindows), "stress", "`windows` of your own to replay, as [NAME=]2020-02-19..2020-03-23")
	flags.Var(flagvalue.PositiveFraction(&o.CVaRLimit, 0), "cvar-limit", "mean `loss` allowed over the worst outcomes, as 1.5%; past it, the exit status is 3")
	flags.Uint64Var(&o.Seed, "seed", o.Seed, "`seed` of the simulated paths")
	return flags
}

func (o *Options) horizons() flagvalue.Checked {
	return flagvalue.ListBetween(&o.Horizons, 1, longestHorizon, longestList)
}

// Validate gives a usage error for options that make no sense.
func (o *Options) Validate() error {
	if err := o.horizons().Check(); err != nil {
		return data.Usagef("--horizon %v", err)
	}
	switch {
	case len(o.Alphas) == 0 || len(o.Alphas) > longestList:
		return data.Usagef("--alpha takes from 1 to %d values", longestList)
	case !(slices.Min(o.Alphas) >= leastAlpha && slices.Max(o.Alphas) <= 0.5):
		return data.Usagef("--alpha is the size of the tail, from %s to 50%%: for a confidence of 95%%, give 5%%", show.Exact(leastAlpha))
	case !(o.CVaRLimit >= 0):
		return data.Usagef("--cvar-limit must be above 0")
	}
	return nil
}

func parseAlphas(text string) (alphas []float64, err error) {
	for item := range strings.SplitSeq(text, ",") {
		var alpha float64
		if err := flagvalue.Fraction(&alpha).Set(item); err != nil {
			return nil, err
		}
		alphas = append(alphas, alpha)
	}
	return alphas, nil
}

func formatAlphas(alphas []float64) string { return strings.Join(each(alphas, show.Exact), ",") }

// moreWindows keeps those already given, so that the flag can be repeated.
func (o *Options) moreWindows(text string) ([]Window, error) {
	windows := o.Windows
	for item := range strings.SplitSeq(text, ",") {
		at := strings.LastIndex(item, "=")
		name, span := strings.TrimSpace(item[:max(at, 0)]), strings.TrimSpace(item[at+1:])
		first, last, _ := strings.Cut(span, "..")
		from, fromErr := time.Parse(time.DateOnly, first)
		to, toErr := time.Parse(time.DateOnly, last)
		if fromErr != nil || toErr != nil || !to.After(from) {
			return nil, errors.New("write two dates, the earlier first, as 2020-02-19..2020-03-23")
		}
		if name == "" {
			name = span
		}
		windows = append(windows, Window{name, from, to})
	}
	return windows, nil
}

func each[T, U any](values []T, f func(T) U) []U {
	results := make([]U, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}
