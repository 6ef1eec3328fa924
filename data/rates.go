package data

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/drl-trade/drl-trade/data/internal/dates"
	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/seq"
	"github.com/drl-trade/drl-trade/internal/show"
)

// billDays gives the term of each of FRED's Treasury bill series, which are discount rates.
var billDays = map[string]float64{
	"DTB4WK": 28, "WTB4WK": 28, "TB4WK": 28, "DTB3": 91, "WTB3MS": 91, "TB3MS": 91,
	"DTB6": 182, "WTB6MS": 182, "TB6MS": 182, "DTB1YR": 364, "WTB1YR": 364, "TB1YR": 364,
}

// percentHeading matches a heading that says so, and FRED's other short rates.
var percentHeading = regexp.MustCompile(`(?i)%|percent|^(DFF|EFFR|FEDFUNDS|SOFR|DGS\d+(MO)?|ECBDFR|IUDSOIA)$`)

// LoadCashRates reads a table with one column of yearly rates, and returns the one known at each bar of p.
// It is an error if some bar has none, or only a stale one.
func LoadCashRates(path string, options Options, p *Prices) (rates []float64, note string, _ error) {
	plan := &tablePlan{}
	table, err := loadTable(path, options, plan)
	if err != nil {
		return nil, "", err
	}
	if len(table.Series) != 1 {
		return nil, "", fmt.Errorf("%s must hold dates and one series of rates, and has %d: keep one of %s", table.Source.Name, len(table.Series), show.Few(table.Columns(), 12))
	}
	s := &table.Series[0]
	if err := s.checkCovers(p); err != nil {
		return nil, "", err
	}
	unit, err := s.toYearlyRates(plan.percentSigns)
	if err != nil {
		return nil, "", err
	}
	if rates, err = s.AsOf(p, 0); err != nil {
		return nil, "", err
	}
	return rates, fmt.Sprintf("The cash rate is %s of %s, read as %s. It runs from %s to %s a year, and ends at %s.", message.Quoted(s.Column), table.Source.Name, unit,
		show.Percent(slices.Min(rates), 2), show.Percent(slices.Max(rates), 2), show.Percent(rates[len(rates)-1], 2)), nil
}

// toYearlyRates turns the values into what cash earns in a year, and says what they were.
func (s *Series) toYearlyRates(percentSigns bool) (unit string, _ error) {
	days, isBill := billDays[strings.ToUpper(s.Column)]
	scale, unit := 1.0, "fractions"
	switch {
	case percentSigns:
		unit = "percentages"
	case strings.Contains(strings.ToLower(s.Column), "fraction"):
	case isBill || percentHeading.MatchString(s.Column) || slices.ContainsFunc(s.Values, func(v float64) bool { return math.Abs(v) >= 1 }):
		scale, unit = 0.01, "percentages"
	case !seemFractions(s.Values):
		return "", fmt.Errorf("%s: its rates could be percentages or fractions; head their column percent or fraction", s.file)
	}
	if isBill {
		unit = "a Treasury bill's discount rate"
	}
	for i, value := range s.Values {
		rate := value * scale
		if isBill {
			rate = math.Pow(1-rate*days/360, -365/days) - 1
		}
		if s.has(i) && !(rate >= -0.5 && rate <= 10) {
			return "", s.Errorf(i, "%g is no yearly rate: that must be from -50%% to 1000%%", value)
		}
		s.Values[i] = rate
	}
	return unit, nil
}

// seemFractions tells 0.0425 from the 0.04 or 0.125 percent of the years when rates were near zero.
func seemFractions(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.Abs(v) >= 0.2 }) &&
		slices.ContainsFunc(values, func(v float64) bool { return math.Abs(math.Remainder(v, 0.001)) > 1e-7 })
}

// checkCovers lets a rate serve for the usual step between rows, and ten days more for holidays and late publication.
func (s *Series) checkCovers(p *Prices) error {
	rows, steps := *s, []time.Duration{0}
	rows.Values = seq.NaNs(len(s.Times))
	for i, t := range s.Times {
		if s.has(i) {
			rows.Values[i] = float64(i)
		}
		if i > 0 {
			steps = append(steps, t.Sub(s.Times[i-1]))
		}
	}
	slices.Sort(steps)
	life, months := steps[len(steps)/2]+10*dates.Day, s.Months(p)
	known, err := rows.AsOf(p, 0)
	for bar, row := range known {
		if math.IsNaN(row) {
			return fmt.Errorf("%s has no rate by %s, when the prices start: download it from an earlier date", s.file, p.FormatBar(bar))
		}
		if dated := s.Times[int(row)]; p.Times[bar].Sub(dated.AddDate(0, months, 0)) > life {
			return s.Errorf(int(row), "the rate of %s is the last one known on %s, and is stale by then: download the file again, or end the prices sooner with --to",
				s.Clock.Format(dated), p.FormatBar(bar))
		}
	}
	return err
}
