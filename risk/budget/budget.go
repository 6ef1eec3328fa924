// Package budget keeps a limit on the loss of a year, a quarter or a month.
//
// A [Tracker] follows an account against its [Budget]. A [Policy] turns what is
// left into the exposure to one risky book: an asset, a portfolio or a user's
// targets. A [Simulator] tunes policies so that the mean loss over the worst α
// of periods stays within the budget, and says how often a gap breaks it.
//
// Losses are positive fractions, and volatilities are yearly. Of our packages
// it imports only risk.
package budget

import (
	"fmt"
	"time"
)

// Kind says what a loss is measured from.
type Kind string

// The kinds of budget.
const (
	Loss     Kind = "loss"     // from the start of the calendar period
	Drawdown Kind = "drawdown" // from the highest equity of the last period, rolling
)

// Per is the length of a budget's period.
type Per string

// The lengths of a period.
const (
	Year    Per = "year"
	Quarter Per = "quarter"
	Month   Per = "month"
)

// Budget is the most that an account may lose in a period.
type Budget struct {
	Kind  Kind    `json:"kind"`
	Limit float64 `json:"limit"`
	Per   Per     `json:"per"`
}

// Validate says what is wrong with b, if anything.
func (b Budget) Validate() error {
	switch {
	case b.Kind != Loss && b.Kind != Drawdown:
		return fmt.Errorf("a budget limits a loss or a drawdown, not %q", b.Kind)
	case b.Per.months() == 0:
		return fmt.Errorf("a budget is per year, quarter or month, not per %q", b.Per)
	case !(0 < b.Limit && b.Limit < 1):
		return fmt.Errorf("a %s budget must be above 0%% and below 100%%, not %.4g%%", b.Kind, 100*b.Limit)
	}
	return nil
}

// PassedBy reports whether a loss is beyond the limit by more than rounding.
func (b Budget) PassedBy(loss float64) bool { return loss > b.Limit+rounding }

// Since is the time from which an account's values bear on its standing now.
func (b Budget) Since(now time.Time) time.Time {
	if b.Kind == Drawdown {
		return now.AddDate(0, -b.Per.months(), 0)
	}
	start, _ := b.Per.bounds(now)
	return start
}

// Describe words the budget, as "a loss of 10% a year".
func (b Budget) Describe() string {
	if b.Kind == Drawdown {
		return fmt.Sprintf("a fall of %.6g%% from the peak of the last %s", 100*b.Limit, b.Per)
	}
	return fmt.Sprintf("a loss of %.6g%% a %s", 100*b.Limit, b.Per)
}

// Name is that of the calendar period that holds t, as 2008, 2008-Q4 or 2008-10.
func (p Per) Name(t time.Time) string {
	switch p {
	case Quarter:
		return fmt.Sprintf("%d-Q%d", t.Year(), (t.Month()+2)/3)
	case Month:
		return t.Format("2006-01")
	default:
		return t.Format("2006")
	}
}

// Years is the period's length in years.
func (p Per) Years() float64 { return float64(p.months()) / 12 }

func (p Per) months() int {
	switch p {
	case Year:
		return 12
	case Quarter:
		return 3
	case Month:
		return 1
	}
	return 0
}

// bounds returns the start of t's calendar period and of the next, in t's zone.
func (p Per) bounds(t time.Time) (start, end time.Time) {
	month := t.Month() - (t.Month()-1)%time.Month(p.months())
	start = time.Date(t.Year(), month, 1, 0, 0, 0, 0, t.Location())
	return start, start.AddDate(0, p.months(), 0)
}

// after returns the time one period after t. A month after January 31 is the
// last day of February.
func (p Per) after(t time.Time) time.Time {
	later := t.AddDate(0, p.months(), 0)
	if later.Day() != t.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}

// share returns the part of a period that lies between from and to, at most 1.
func (p Per) share(from, to time.Time) float64 {
	return min(max(to.Sub(from).Hours()/(24*calendarDays*p.Years()), 0), 1)
}
