package data

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// This file judges columns by how their first values behave, where names do not tell.

// logs returns the logarithms of the columns' values, on the sample's rows
// where all are above zero, oldest row or newest first as in the file.
func (s *sheet) logs(columns ...int) [][]float64 {
	logs := make([][]float64, len(columns))
	values := make([]float64, len(columns))
	for _, row := range s.sample {
		for i, column := range columns {
			n, _ := parseNumber(row.cell(column))
			if values[i] = n.value; n.mark >= unsurePoint {
				values[i] = resolve(n.value, n.mark, cmp.Or(s.marks.decimal(n.mark), decimalPoint))
			}
		}
		if slices.Min(values) > 0 {
			for i, v := range values {
				logs[i] = append(logs[i], math.Log(v))
			}
		}
	}
	return logs
}

// distance is the root mean square of a − b.
func distance(a, b []float64) float64 {
	return floats.Distance(a, b, 2) / math.Sqrt(float64(len(a)))
}

// move is the usual size of a series' change over so many rows.
func move(x []float64, rows int) float64 {
	if len(x) <= rows {
		return math.NaN()
	}
	return distance(x[rows:], x[:len(x)-rows])
}

// tethered reports whether two series stay within a few steps of each other.
// Two fields of one bar do; two assets drift apart.
func tethered(a, b []float64, steps float64) bool {
	gap := floats.SubTo(make([]float64, len(a)), a, b)
	return distance(a, b) <= min(steps*move(gap, 1), 0.25)
}

// between reports whether x lies from low to high, but for a rare bad row.
func between(low, x, high []float64) bool {
	outside := 0
	for i := range x {
		outside += oneIf(x[i] < low[i] || x[i] > high[i])
	}
	return len(x) > 0 && outside <= len(x)/20
}

// holdsReturns recognises percentages, and values that keep changing sign as no price does.
func (s *sheet) holdsReturns(column int) bool {
	values, changes, last := 0, 0, 0.0
	for _, row := range s.sample {
		n, _ := parseNumber(row.cell(column))
		if n.percent {
			return true
		}
		if n.value != 0 {
			values, changes, last = values+1, changes+oneIf(n.value*last < 0), n.value
		}
	}
	return changes > max(2, values/8) || !s.labels[column].role.isPrice() && growthFactors(s.logs(column)[0])
}

// growthFactors recognises returns written as 1.02. They jump about 1 without
// memory, and further than a pegged price does.
func growthFactors(logs []float64) bool {
	step := move(logs, 1)
	return len(logs) >= 60 && step > 0.007 && distance(logs, make([]float64, len(logs))) < 0.8*step
}

// farFrom reports whether two columns differ by more than any adjustment would make them.
func (s *sheet) farFrom(a, b int) bool {
	l := s.logs(a, b)
	return distance(l[0], l[1]) > math.Log(20)
}

// isBar reports whether four columns behave as open, high, low and close.
func (s *sheet) isBar(columns []int) bool {
	l := s.logs(columns...)
	return between(l[2], l[0], l[1]) && between(l[2], l[3], l[1]) && distance(l[1], l[2]) < 0.5
}

// opensFirst reports whether, of two columns, the first is no worse as the open:
// an open lies near the close before it.
func (s *sheet) opensFirst(first, second int) bool {
	l := s.logs(first, second)
	n := len(l[0])
	if n < 10 {
		return true
	}
	forward, backward := distance(l[0][1:], l[1][:n-1]), distance(l[1][1:], l[0][:n-1])
	if s.newestFirst() {
		forward, backward = backward, forward
	}
	return backward >= 0.7*forward
}

// newestFirst reports whether the sample's times mostly fall. From one row to
// the next, the part of a date that changes alone shows it in any order.
func (s *sheet) newestFirst() bool {
	falls := 0
	for i := 1; i < len(s.sample); i++ {
		a, _ := s.times.stamp(s.sample[i-1])
		b, _ := s.times.stamp(s.sample[i])
		step := slices.Compare(a.date[:], b.date[:])
		falls += oneIf(step > 0 || step == 0 && a.clock > b.clock)
	}
	return 2*falls > len(s.sample)
}

// shadows reports whether a column moves with the close, as an adjusted close would.
func (s *sheet) shadows(column, closes int) bool {
	l := s.logs(column, closes)
	together := 0
	for i := 1; i < len(l[0]); i++ {
		step := l[1][i] - l[1][i-1]
		together += oneIf(math.Abs(l[0][i]-l[0][i-1]-step) < math.Abs(step)/4)
	}
	return len(l[0]) > 1 && 2*together >= len(l[0])
}

// areAssets reports whether columns under names that we do not know can be
// taken for separate assets, rather than for fields of one in another language.
func (s *sheet) areAssets(columns []int) bool {
	const mostFields = 24
	if len(columns) > mostFields {
		return true
	}
	tickers := all(columns, func(c int) bool { return looksLikeTicker(s.labels[c].text) })
	if lead := s.labels[s.times.parts[0]]; !tickers && !looksLikeTimeName(lead) {
		return false
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return 10*len(s.logs(c)[0]) < 9*len(s.sample) })
	if len(columns) < 2 {
		return true
	}
	logs := s.logs(columns...)
	rows := len(logs[0])
	if tickers {
		return rows < 20 || !holdsRange(logs)
	}
	for i, a := range logs {
		volumeLike := rows >= 10 && move(a, 1) > 0.15 && move(a, 2) < 1.25*move(a, 1) && move(a, 8) < 1.8*move(a, 1)
		twin := rows >= 50 && slices.ContainsFunc(logs[:i], func(b []float64) bool { return tethered(a, b, 1.5) })
		if volumeLike || twin {
			return false
		}
	}
	return !holdsRange(logs)
}

func looksLikeTimeName(l label) bool {
	return l.text == "" || l.role != roleUnknown || hasWord(l.text, timeWords) || hasWord(l.text, indexWords)
}

var indexWords = wordSet(`index unnamed period week quarter ds x`)

// holdsRange reports whether three of the series behave as a high, a low and a price between them.
func holdsRange(logs [][]float64) bool {
	for h, high := range logs {
		for l, low := range logs {
			if l == h || !between(low, low, high) || !(distance(high, low) <= 5*move(high, 1)) {
				continue
			}
			for i, x := range logs {
				if i != h && i != l && between(low, x, high) {
					return true
				}
			}
		}
	}
	return false
}
