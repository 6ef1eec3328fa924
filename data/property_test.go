package data_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/drl-trade/drl-trade/data"
)

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// style is a way of saving a file.
type style struct {
	separator, lineEnd string
	decimal, thousands string
	currency, missing  string
	time               func(time.Time) string
	names              []string // time, asset, open, high, low, close, volume
	quoteAll           bool
}

func randomStyle(rng *rand.Rand, intraday bool) style {
	s := style{
		separator: oneOf(rng, ",", ", ", ";", "\t", "|"), lineEnd: oneOf(rng, "\n", "\r\n", "\r"),
		currency: oneOf(rng, "", "", "$", "€ "), missing: oneOf(rng, "", "NA", "null", ".", "#N/A"), quoteAll: rng.IntN(4) == 0,
	}
	marks := oneOf(rng, []string{".", ""}, []string{".", ","}, []string{",", ""}, []string{",", "."}, []string{",", " "}, []string{".", "'"})
	s.decimal, s.thousands = marks[0], marks[1]
	s.names = strings.Split(oneOf(rng, strings.ToUpper, strings.ToLower, strings.Clone)(oneOf(rng,
		"Date,Ticker,Open,High,Low,Close,Volume", "Datum,ISIN,Erster,Hoch,Tief,Schlusskurs,Volumen",
		"Fecha,Activo,Apertura,Máximo,Mínimo,Último,Vol.", "<TIMESTAMP>,<SYMBOL>,<OPEN>,<HIGH>,<LOW>,<LAST>,<VOL>")), ",")
	layout := oneOf(rng, "2006-01-02", "2006/1/2", "20060102", "01/02/2006", "2/1/2006", "02.01.06", "1/2/06", "Jan 2, 2006", "02-Jan-06", "Monday 2 January 2006")
	if intraday {
		layout += oneOf(rng, " 15:04", " 15:04:05.000", " 3:04 PM", " 15:04:05Z07:00", " 15:04 MST")
	}
	s.time = oneOf(rng,
		func(t time.Time) string { return t.Format(layout) }, func(t time.Time) string { return t.Format(layout) },
		func(t time.Time) string { return t.Format(layout) }, func(t time.Time) string { return fmt.Sprint(t.Unix()) },
		func(t time.Time) string { return fmt.Sprint(t.UnixMilli()) },
		func(t time.Time) string {
			return strings.Replace(strconv.FormatFloat(float64(t.Unix())/86400+25569, 'f', -1, 64), ".", s.decimal, 1)
		})
	return s
}

func (s style) number(v float64, decimals int) string {
	if math.IsNaN(v) {
		return s.missing
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', decimals, 64), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + s.thousands + whole[i:]
	}
	if decimals == 0 {
		return whole
	}
	return s.currency + whole + s.decimal + fraction
}

func (s style) write(rows [][]string) string {
	var text strings.Builder
	for _, row := range rows {
		cells := slices.Clone(row)
		for i, cell := range cells {
			if s.quoteAll || strings.Contains(cell, s.separator[:1]) {
				cells[i] = `"` + cell + `"`
			}
		}
		text.WriteString(strings.Join(cells, s.separator) + s.lineEnd)
	}
	return text.String()
}

// randomFile returns a file in a random layout, and the times and closes in it.
func randomFile(rng *rand.Rand) (text string, times []time.Time, closes [][]float64) {
	times = weekdays(date(1975+rng.IntN(45), 1, 1+rng.IntN(365)), 45+rng.IntN(250))
	intraday := rng.IntN(4) == 0
	if intraday {
		times = sessions(times[:45], 9*time.Hour, 90*time.Minute, 4)
	}
	s := randomStyle(rng, intraday)
	wide := rng.IntN(2) == 0
	header, body := s.names, [][]string{}
	if wide {
		header = []string{s.names[0]}
		for _, t := range times {
			body = append(body, []string{s.time(t)})
		}
	}
	for k := range 1 + rng.IntN(4) {
		name := string(rune('A'+k)) + "X"
		closes = append(closes, nil)
		for i, b := range walk(rng, oneOf(rng, 20.0, 990, 45000), len(times)) {
			if k > 0 && rng.IntN(20) == 0 {
				b.close = math.NaN()
			}
			closes[k] = append(closes[k], b.close)
			if wide {
				body[i] = append(body[i], s.number(b.close, 2))
			} else {
				body = append(body, []string{s.time(times[i]), name, s.number(b.open, 2), s.number(b.high, 2), s.number(b.low, 2), s.number(b.close, 2), s.number(b.volume, 0)})
			}
		}
		if wide {
			header = append(header, name)
		}
	}
	return s.write(s.dress(rng, header, body)), times, closes
}

// dress reorders a table, and adds the rows that people and vendors put in and around one.
func (s style) dress(rng *rand.Rand, header []string, body [][]string) [][]string {
	if rng.IntN(2) == 0 {
		slices.Reverse(body)
	}
	at := rng.IntN(len(body))
	body = slices.Insert(body, at, oneOf(rng, body[at], make([]string, len(header)), header, []string{"# checked"}))
	rows := append([][]string{header}, body...)
	if rng.IntN(3) == 0 {
		rows = append(rows, append([]string{"Average"}, slices.Repeat([]string{s.number(12.5, 2)}, len(header)-1)...))
	}
	if order := rng.Perm(len(header)); rng.IntN(3) == 0 {
		for i, row := range rows {
			if len(row) == len(order) {
				rows[i] = make([]string, len(row))
				for from, to := range order {
					rows[i][to] = row[from]
				}
			}
		}
	}
	above := oneOf(rng, nil, [][]string{{"Prices, as of 3 May 2024"}, {}}, [][]string{{"Source", "A bank"}, {"Rows", "120"}})
	below := oneOf(rng, nil, [][]string{{}, {"Past results are no guide."}})
	return slices.Concat(above, rows, below)
}

func TestRandomLayoutsReadBack(t *testing.T) {
	for seed := range uint64(300) {
		text, times, closes := randomFile(rand.New(rand.NewPCG(seed, 0)))
		p, err := read(text, data.Options{})
		if err != nil {
			t.Errorf("seed %d: %v\n%.300q", seed, err, text)
			continue
		}
		ok := slices.EqualFunc(p.Times, times, time.Time.Equal) && len(p.Assets) == len(closes)
		for _, a := range p.Assets {
			k := int(a.Name[0] - 'A')
			ok = ok && k < len(closes) && slices.Compare(a.Close, closes[k]) == 0
		}
		if !ok {
			t.Errorf("seed %d is misread as %s\n%.300q", seed, p.Summary(), text)
		}
	}
}

// FuzzLoad checks that any bytes give valid prices or one printable line of error.
func FuzzLoad(f *testing.F) {
	for _, c := range slices.Concat(layouts, refusals) {
		if len(c.text) < 1000 {
			f.Add(c.text)
		}
	}
	f.Add(decisions)
	f.Fuzz(func(t *testing.T, text string) {
		_, tableErr := readTable(text)
		p, err := read(text, data.Options{})
		said := fmt.Sprint(err, tableErr)
		if err == nil {
			said += fmt.Sprint(p.Summary(), p.Notes, p.Cautions(), p.Tradable(), p.Sources)
			if _, err := data.New(p.Times, p.Assets...); err != nil {
				t.Errorf("the prices are not valid: %v", err)
			}
			if rate := p.BarsPerYear(); !(rate > 0) || math.IsInf(rate, 0) {
				t.Errorf("%v bars a year", rate)
			}
		}
		if strings.ContainsFunc(said, unicode.IsControl) {
			t.Errorf("a control character in %q", said)
		}
	})
}
