package data

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// Key is a kind of column that tells apart a long table's rows of one time.
type Key string

// The keys, whatever the file calls them: a column headed Ticker is an AssetKey.
const (
	AssetKey    Key = "asset"
	StrategyKey Key = "strategy"
	NameKey     Key = "name"
)

// Table is a file of dated values other than prices, such as features,
// positions or forecasts. It is read as price files are.
type Table struct {
	Series []Series // for each combination of keys in the file's order, one a column
	Source Source
	Notes  []string
}

// Series is one column of a Table for one combination of keys, oldest first.
type Series struct {
	Column string         // as it was asked for, or else as the header has it
	Keys   map[Key]string // empty in a wide table
	Clock  Clock
	Times  []time.Time
	Values []float64 // NaN where missing; 1.5% is 0.015
	Lines  []int     // in the file, for messages

	file   string
	dates  []time.Time // as written, if there is one row a date and it has a time of day
	months int         // how many months a row covers, if it names no day
}

// ColumnError says that a table lacks a column that was asked for.
type ColumnError struct {
	Name string
	Have []string // the columns of numbers that it has
}

func (e *ColumnError) Error() string {
	return fmt.Sprintf("there is no column %s, only %s", quoted(e.Name), listed(e.Have, 12))
}

// LoadTable reads the named columns of a table or, if that leaves none, all its
// columns of numbers. A name may list alternatives, as in "cvar|es", and one that
// ends in "|" may be absent. Of the Options it follows To, DateFormat, Decimal,
// Encoding and Stdin.
func LoadTable(path string, options Options, columns ...string) (*Table, error) {
	return loadTable(path, options, &tablePlan{wanted: columns})
}

// LoadStrictTable is [LoadTable] for values whose absence means something, as a blank target keeps
// a position. It refuses a spreadsheet's error, such as #DIV/0!, which would pass for a blank.
func LoadStrictTable(path string, options Options, columns ...string) (*Table, error) {
	return loadTable(path, options, &tablePlan{wanted: columns, strict: true})
}

func loadTable(path string, options Options, plan *tablePlan) (*Table, error) {
	o, err := options.check()
	if err != nil {
		return nil, err
	}
	return readPath(path, o.Stdin, func(name string, r io.Reader) (*Table, error) {
		s, g, err := readGrid(name, r, o, plan.plan)
		if err != nil {
			return nil, err
		}
		return plan.table(s, g, o.end)
	})
}

// Columns returns the names of the table's columns, in order.
func (t *Table) Columns() []string {
	return t.distinct(func(s *Series) (string, bool) { return s.Column, true })
}

// Distinct returns the values of a key in the file's order, or nil if the table has no such key.
func (t *Table) Distinct(key Key) []string {
	return t.distinct(func(s *Series) (string, bool) { value, ok := s.Keys[key]; return value, ok })
}

func (t *Table) distinct(of func(*Series) (string, bool)) []string {
	var values []string
	for i := range t.Series {
		if value, ok := of(&t.Series[i]); ok {
			values = append(values, value)
		}
	}
	return unique(values)
}

// Where returns the part of the table whose key has a value, in any letter
// case. If there is none, the error is a *UsageError that lists the values.
func (t *Table) Where(key Key, value string) (*Table, error) {
	part := *t
	part.Series = slices.DeleteFunc(slices.Clone(t.Series), func(s Series) bool { return !strings.EqualFold(s.Keys[key], value) })
	if len(part.Series) == 0 {
		return nil, Usagef("%s has no %s %s, only %s", t.Source.Name, key, quoted(value), cmp.Or(listed(t.Distinct(key), 12), "rows without one"))
	}
	return &part, nil
}

// Find returns a column's series for an asset, or nil. In a table without an
// AssetKey, a column serves every asset. If several series fit, because another
// key still has several values, that is an error.
func (t *Table) Find(column, asset string) (*Series, error) {
	var found *Series
	for i := range t.Series {
		s := &t.Series[i]
		if owner, keyed := s.Keys[AssetKey]; !strings.EqualFold(s.Column, column) || keyed && !strings.EqualFold(owner, asset) {
			continue
		}
		if found == nil {
			found = s
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(s.Keys)) {
			if s.Keys[key] != found.Keys[key] {
				return nil, fmt.Errorf("%s has more than one %s (%s); choose one", t.Source.Name, key, listed(t.Distinct(key), 12))
			}
		}
	}
	return found, nil
}

// Errorf returns an error that names the file and line of the series' row i.
func (s *Series) Errorf(i int, format string, args ...any) error {
	return inFile(s.file, linef(s.Lines[i], format, args...))
}

func (s *Series) has(i int) bool { return !math.IsNaN(s.Values[i]) }
