package data

import (
	"math"
	"slices"
)

// isCRSP reports whether a column is CRSP's price. There a minus sign marks the
// midpoint of bid and ask on a day without a trade, and 0 a day without either.
func (s *sheet) isCRSP(column int) bool {
	name := s.labels[column].text
	return name == "PRC" || sameName(name, "prc") && slices.ContainsFunc(s.labels, func(l label) bool { return sameName(l.text, "permno") })
}

// readMidpoints turns CRSP's marks into prices.
func (f *priceFile) readMidpoints() {
	for _, q := range f.quotes {
		if !f.sheet.isCRSP(q.price) {
			continue
		}
		midpoints, prices := 0, f.values(q.price)
		for row, price := range prices {
			if midpoints += oneIf(price < 0); price == 0 {
				prices[row] = math.NaN()
			}
		}
		for _, column := range []int{q.price, q.open, q.high, q.low} {
			values := f.values(column)
			for row := range values {
				values[row] = math.Abs(values[row])
			}
		}
		if midpoints > 0 {
			f.notef("the minus sign on %s is CRSP's mark for a midpoint of bid and ask, and was left off.", counted(midpoints, "price"))
		}
	}
}
