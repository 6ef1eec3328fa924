package data

import (
	"errors"
	"slices"
	"strings"
)

// tablePlan is the choice of a side table's columns.
type tablePlan struct {
	wanted  []string
	strict  bool
	keys    []Key
	names   []string
	columns []int
}

func (t *tablePlan) plan(s *sheet, g *grid) (keys []int, err error) {
	g.maxGroups, g.strict = maxKeys, t.strict
	for i, r := range []role{roleAsset, roleStrategy, roleName} {
		if c := s.column(r); c >= 0 && s.holdsKeys(c) {
			keys, t.keys = append(keys, c), append(t.keys, []Key{AssetKey, StrategyKey, NameKey}[i])
		}
	}
	if c := s.keyColumn(); len(keys) == 0 && c >= 0 {
		keys, t.keys = []int{c}, []Key{AssetKey}
	}
	numeric := slices.DeleteFunc(s.numericColumns(), func(c int) bool { return slices.Contains(keys, c) })
	for _, wanted := range t.wanted {
		if err := t.find(s, wanted, numeric); err != nil {
			return nil, err
		}
	}
	if len(t.columns) == 0 {
		t.columns, t.names = numeric, s.names(numeric)
	}
	if len(t.columns) == 0 {
		return nil, errors.New("there is no column of numbers")
	}
	for i, c := range t.columns {
		if slices.Contains(t.names[:i], t.names[i]) {
			return nil, s.namedTwice(t.names[i])
		}
		g.want(s, c, false)
	}
	return keys, nil
}

func (t *tablePlan) find(s *sheet, wanted string, numeric []int) error {
	names := strings.Split(wanted, "|")
	for _, name := range append([]string{wanted}, names...) {
		if name == "" {
			return nil
		}
		if columns := s.columnsNamed(name); len(columns) > 0 {
			for _, c := range columns {
				t.columns, t.names = append(t.columns, c), append(t.names, names[0])
			}
			return nil
		}
	}
	return &ColumnError{names[0], s.names(numeric)}
}

func (t *tablePlan) table(s *sheet, g *grid, end int64) (*Table, error) {
	table := &Table{}
	daily := g.clock != Dates && g.daily()
	for group := range g.groups {
		rows, err := t.distinctRows(g, g.groups[group], end)
		if err != nil {
			return nil, err
		}
		shared := Series{Keys: map[Key]string{}, Clock: g.clock, file: g.source.Name, months: s.times.monthsCovered()}
		for i, key := range t.keys {
			shared.Keys[key] = g.groupKeys[group][i]
		}
		for _, row := range rows {
			shared.Times, shared.Lines = append(shared.Times, fromMicros(g.time(row))), append(shared.Lines, int(g.lines[row]))
			if daily {
				shared.dates = append(shared.dates, fromMicros(startOfDay(g.walls[row])))
			}
		}
		for i, column := range t.columns {
			series := shared
			series.Column, series.Values = t.names[i], gather(g.values(column), rows)
			table.Series = append(table.Series, series)
		}
	}
	table.Notes, table.Source = g.notes(), g.source
	return table, nil
}

// distinctRows drops exact duplicates and rows from end on, and stops at conflicting ones.
func (t *tablePlan) distinctRows(g *grid, rows []int32, end int64) ([]int32, error) {
	var distinct []int32
	for i, row := range rows {
		if g.time(row) >= end {
			break
		}
		if i == 0 || g.time(rows[i-1]) != g.time(row) {
			distinct = append(distinct, row)
			continue
		}
		if err := g.conflict(t.columns, rows[i-1], row, sameValue); err != nil {
			return nil, err
		}
		g.source.drop(dropRepeat, int(g.lines[row]), 1)
	}
	return distinct, nil
}
