package data

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

var errTooManyAssets = fmt.Errorf("there are more assets than the limit of %d; choose some with --asset", MaxAssets)

// priceFile is a file that has been read, before its assets are aligned with others'.
type priceFile struct {
	*grid
	sheet  *sheet
	quotes []quote
	series []*series
	names  []string // of all its assets, chosen or not
	notes  []string
}

func readPriceFile(name string, r io.Reader, o settings) (*priceFile, error) {
	f := &priceFile{}
	var err error
	f.sheet, f.grid, err = readGrid(name, r, o, func(s *sheet, g *grid) ([]int, error) { return f.plan(s, g, o.Options) })
	if err != nil {
		return nil, err
	}
	f.readMidpoints()
	return f, f.nameSeries()
}

// plan picks the columns to read. Those of assets that were not chosen are left alone.
func (f *priceFile) plan(s *sheet, g *grid, o Options) (keys []int, err error) {
	g.prices, g.maxGroups = true, MaxAssets
	if len(o.Assets) > 0 {
		g.maxGroups = maxKeys
	}
	var features []int
	for _, name := range o.Features {
		features = append(features, s.columnsNamed(name)...)
	}
	if f.quotes, err = s.quotes(o, features); err != nil {
		return nil, err
	}
	if len(f.quotes) > g.maxGroups {
		return nil, errTooManyAssets
	}
	if len(o.Assets) == 0 && o.PriceColumn == "" {
		g.source.passedOver = s.passedOver(f.quotes, features)
	}
	if len(f.quotes) > 1 {
		err = f.chooseQuotes(s, o.Assets)
	} else if key := s.keyColumn(); key >= 0 {
		keys = []int{key}
	}
	for i := 0; i < len(f.quotes) && err == nil; i++ {
		err = g.wantQuote(s, &f.quotes[i], o.Features)
	}
	g.trackCurrencies(s, f.quotes, keys)
	if len(g.columns) == 0 { // none of the chosen assets is here, but the file is still recorded
		g.want(s, s.valueColumns()[0], true)
	}
	return keys, err
}

// passedOver names the columns that could have been further assets of a wide file.
func (s *sheet) passedOver(quotes []quote, features []int) []string {
	taken := make([]bool, len(s.labels))
	for _, c := range features {
		taken[c] = true
	}
	for _, q := range quotes {
		taken[q.price] = true
	}
	wide := quotes[0].name != "" && s.labels[quotes[0].price].text == quotes[0].name
	return s.names(s.columnsWhere(func(c int) bool {
		return wide && s.labels[c].text != "" && !taken[c] && s.holdsFractions(c)
	}))
}

// wantQuote finds a quote's features, and has all its columns read.
func (g *grid) wantQuote(s *sheet, q *quote, features []string) error {
	if s.holdsReturns(q.price) && !s.isCRSP(q.price) {
		return fmt.Errorf("column %s %w", s.name(q.price), errReturns)
	}
	for _, name := range features {
		column, err := s.featureColumn(name, s.labels[q.price].owner)
		if err != nil {
			return err
		}
		q.features = append(q.features, column)
	}
	for _, column := range append([]int{q.price, q.raw, q.open}, q.features...) {
		g.want(s, column, false)
	}
	for _, column := range []int{q.high, q.low, q.volume} {
		g.want(s, column, true)
	}
	if min(q.high, q.low) >= 0 {
		g.ranges = append(g.ranges, q.high, q.low)
	}
	return nil
}

func (f *priceFile) chooseQuotes(s *sheet, wanted []string) error {
	seen := map[string]bool{}
	for _, q := range f.quotes {
		if seen[q.name] {
			return s.namedTwice(q.name)
		}
		seen[q.name], f.names = true, append(f.names, q.name)
	}
	f.quotes = slices.DeleteFunc(f.quotes, func(q quote) bool { return !isChosen(q.name, wanted) })
	return nil
}

func isChosen(name string, wanted []string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(strings.TrimSpace(w), name) })
}

// featureColumn finds a named column: the asset's own, if the header has one for each.
func (s *sheet) featureColumn(name, owner string) (int, error) {
	columns := s.fieldsNamed(name)
	if len(columns) > 1 {
		columns = slices.DeleteFunc(columns, func(c int) bool { return s.labels[c].owner != owner })
	}
	switch len(columns) {
	case 0:
		return 0, Usagef("%w", &ColumnError{name, s.names(s.numericColumns())})
	case 1:
		return columns[0], nil
	}
	return 0, s.namedTwice(name)
}

// nameSeries makes a series of each quote and key.
func (f *priceFile) nameSeries() error {
	namesField := func(keys []string) bool {
		l := parseLabel(keys[0])
		return l.role.isField() && l.owner == ""
	}
	if len(f.groups) > 2 && all(f.groupKeys, namesField) {
		return fmt.Errorf("column %s names the fields of a bar, not assets; give each field a column of its own", f.source.KeyColumns[0])
	}
	for _, q := range f.quotes {
		for i, rows := range f.groups {
			s := &series{file: f, quote: q, rows: rows}
			if keys := f.groupKeys[i]; len(keys) > 0 {
				if keys[0] == "" && len(f.groups) > 1 {
					return linef(f.lines[slices.Min(rows)], "column %s does not say which asset the row is for; fill it in", f.source.KeyColumns[0])
				}
				if serial := len(f.groups) == 1 && allDigits(keys[0]) && f.sheet.column(roleAsset) < 0; !serial {
					s.name = cmp.Or(keys[0], s.name)
				}
			}
			s.name = cmp.Or(s.name, stem(f.source.Name))
			f.series = append(f.series, s)
		}
	}
	return nil
}

// stem names an asset after its file.
func stem(path string) string {
	if path == stdinName {
		return "stdin"
	}
	name := filepath.Base(path)
	for _, ending := range []string{".gz", ".csv", ".tsv", ".txt", ".dat"} {
		if rest := len(name) - len(ending); rest > 0 && strings.EqualFold(name[rest:], ending) {
			name = name[:rest]
		}
	}
	return name
}

// keepBars reduces each series to the rows that are its bars, up to end, and
// accounts for the others.
func (f *priceFile) keepBars(end int64) error {
	fates := make([]fate, len(f.lines))
	for _, s := range f.series {
		if err := s.keepBars(end, fates); err != nil {
			return err
		}
		if err := s.keepOneLength(fates); err != nil {
			return err
		}
		s.dropLiveRows(fates)
		for _, row := range s.rows {
			fates[row] = kept
		}
		if err := s.settleCurrency(); err != nil {
			return err
		}
		s.checkScales()
	}
	for row, fate := range fates {
		if reason := fateReasons[fate]; reason != "" {
			f.source.drop(reason, int(f.lines[row]), 1)
		}
	}
	f.notes = append(f.grid.notes(), f.notes...)
	return nil
}

func (f *priceFile) notef(format string, args ...any) {
	f.notes = append(f.notes, f.source.Name+": "+fmt.Sprintf(format, args...))
}
