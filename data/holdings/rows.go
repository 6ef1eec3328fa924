package holdings

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
	"github.com/drl-trade/drl-trade/data/internal/dates"
	"github.com/drl-trade/drl-trade/data/internal/formats"
	"github.com/drl-trade/drl-trade/data/internal/heading"
	"github.com/drl-trade/drl-trade/data/internal/message"
	"github.com/drl-trade/drl-trade/data/internal/numbers"
	"github.com/drl-trade/drl-trade/data/internal/table"
)

const cashName = "cash"

// says matches text that has one of some phrases as whole words, in any letter case.
func says(phrases string) func(string) bool {
	return regexp.MustCompile(`(?i)\b(?:` + phrases + `)\b`).MatchString
}

// What the words of a row mean.
var (
	saysCash = says(`cash|fcash|money (?:market|mkt|accounts?|fund)|sweep|deposit|settlement fund|pending activity|margin (?:balance|debit)|` +
		`accruals|barmittel|bargeld|guthaben|efectivo|liquidités`)
	saysTotal     = says(`(?:sub)?totals?|totaal|totale|summe|gesamt|gesamtwert`)
	isOnlyTotal   = says(`^(?:account |grand |sub)?totals?$`)
	saysContract  = says(`options?|futures?|warrants?|cfds?|opt|fut`)
	saysNotional  = says(`^(?:futures?|cfds?|fut)`)
	isShort       = says(`^(?:short|sell)$`)
	openPositions = says(`open positions|offene positionen|positions ouvertes|posiciones abiertas`)
	// The tickers of US money-market funds end in XX.
	isMoneyFund = regexp.MustCompile(`^[A-Z]{3}XX$`).MatchString
	digitRun    = regexp.MustCompile(`\d{3,}`)
)

// figureRoles are the columns that are read as numbers, in the order of [entry.figures].
var figureRoles = [...]role{units, price, value, baseValue}

func (e *entry) figures() [len(figureRoles)]*float64 {
	return [...]*float64{&e.units, &e.price, &e.value, &e.baseValue}
}

// reader gathers entries. Their figures are final only once the whole file has shown its decimal mark.
type reader struct {
	Statement
	figures []*table.NumberColumn
	lines   map[string]int // of each name's first row
}

func read(blocks []block, separator rune, decimal numbers.Mark) (*Statement, error) {
	r := reader{Statement: Statement{rates: map[string]float64{}}, lines: map[string]int{}}
	for _, name := range []string{"units", "price", "value", "value"} {
		r.figures = append(r.figures, &table.NumberColumn{Name: name, Mark: decimal})
	}
	var last block
	for _, b := range blocks {
		if !b.positions {
			continue
		}
		last, r.base = b, cmp.Or(r.base, b.base)
		if err := r.readPositions(b); err != nil {
			return nil, err
		}
	}
	if err := r.readSections(blocks); err != nil {
		return nil, err
	}
	if _, err := table.SettleMarks(r.figures, table.MarkEvidence{Separator: separator}); err != nil {
		return nil, err
	}
	for i := range r.entries {
		for k, figure := range r.entries[i].figures() {
			*figure = r.figures[k].Values[i]
		}
		r.settle(&r.entries[i])
	}
	return &r.Statement, cmp.Or(r.checkCash(last), r.reconcile())
}

// checkCash lets only a lone table of values go without cash, since some brokers export none.
func (r *reader) checkCash(positions block) error {
	switch {
	case len(r.entries) == 0:
		return errors.New("it has a header, and no holdings")
	case slices.ContainsFunc(r.entries, func(e entry) bool { return e.kind == cash }):
		return nil
	case positions.section != "":
		return errors.New("the statement shows no cash; export it with its Net Asset Value or Cash Report")
	case !positions.valued():
		return errNoCash
	}
	r.notes = append(r.notes, "The holdings file has no row for cash, so the account is taken to have none.")
	return nil
}

func (r *reader) readPositions(b block) error {
	first, readRow := len(r.entries), r.readListed
	if b.valued() || b.section != "" {
		readRow = r.readExported
	}
	for _, row := range b.rows {
		if err := readRow(b, row); err != nil {
			return err
		}
	}
	if first < len(r.entries) {
		r.entries[first].opensTable = true
	}
	return nil
}

// readListed reads a row of a list that someone typed, where anything odd is likely a slip.
func (r *reader) readListed(b block, row formats.Record) error {
	if len(r.entries) == 0 && row.Width() == 1 && !heading.LooksLikeTicker(row.Cell(0)) {
		return nil // a title
	}
	e, quantity := b.describe(row), b.cell(row, units)
	n, ok := numbers.Parse(quantity)
	if row.Width() > b.width {
		return tooWide(b, row)
	}
	if len(e.names) == 0 || !ok || n.Percent {
		return notAHolding(row)
	}
	name := e.names[0]
	if strings.EqualFold(name, cashName) {
		e.kind, e.currency = cash, cmp.Or(e.currency, numbers.CellCurrency(quantity))
	}
	switch first := r.lines[strings.ToLower(name)]; {
	case e.kind != cash && strings.ContainsFunc(quantity, numbers.IsCurrencySign):
		return message.Linef(row.Line, "%s is money; give the number of units of %s", message.Quoted(quantity), name)
	case n.Value > 0 && !isShort(name) && slices.ContainsFunc(row.Cells, isShort):
		return message.Linef(row.Line, "%s is marked as short; write its units as a negative number", name)
	case first > 0 && !b.has(account) && !b.has(date) && !b.has(currency):
		return message.Linef(row.Line, "%s is also on line %d; give it one row", name, first)
	}
	return r.add(e, b.columns, row)
}

// readExported reads a row of a broker's table, which has titles, totals and footers among its positions.
func (r *reader) readExported(b block, row formats.Record) error {
	e := b.describe(row)
	has := func(figure role) bool { return numbers.IsNumber(b.cell(row, figure)) }
	name := strings.Join(e.names[:min(1, len(e.names))], "")
	switch {
	case b.section != "" && saysTotal(row.Cell(1)):
		e.kind = total
	case r.isLot(b, row, name):
		return nil
	case !has(units) && !has(value) && !has(baseValue):
		return r.readUnvalued(b, row, e)
	case row.Width() > b.width:
		return tooWide(b, row)
	case !has(units) && (name == "" || saysTotal(name) && !isTicker(b.cell(row, symbol))), isOnlyTotal(name) && !has(price):
		e.kind = total
	case name == "":
		return notAHolding(row)
	case b.isCash(row, e):
		e.kind = cash
	}
	return r.add(e, b.columns, row)
}

// isLot reports whether a row is a part of a position above it.
func (r *reader) isLot(b block, row formats.Record, name string) bool {
	ticker := b.cell(row, symbol)
	dated := strings.Count(ticker, "/")+strings.Count(ticker, "-")+strings.Count(ticker, ".") == 2 && dates.IsDate(ticker)
	return dated && len(r.entries) > 0 || strings.EqualFold(b.cell(row, detail), "lot") && r.lines[strings.ToLower(name)] > 0
}

// readUnvalued passes over a title or a footer, but not over a holding whose figures cannot be read.
func (r *reader) readUnvalued(b block, row formats.Record, e entry) error {
	last := row.Width() - 1
	n, ok := numbers.Parse(row.Cell(last))
	endsInSum := ok && !n.Percent && last > max(b.at[account], b.at[units])
	isCash := slices.ContainsFunc(e.names, saysCash)
	garbled := b.cell(row, units)+b.cell(row, value)+b.cell(row, baseValue) != ""
	switch {
	case slices.ContainsFunc(e.names, isOnlyTotal):
		return nil
	case isCash && endsInSum && !garbled:
		e.kind = cash // Its sum stands under another heading.
		return r.add(e, columns{at: map[role]int{value: last}}, row)
	case isTicker(b.cell(row, symbol)), garbled && (isCash || slices.ContainsFunc(row.Cells, numbers.IsNumber)):
		return notAHolding(row)
	}
	return nil
}

// isCash goes by the figures as well as the words, since funds and companies have "cash" in their names too.
func (b block) isCash(row formats.Record, e entry) bool {
	figure := func(r role) float64 {
		if n, ok := numbers.Parse(b.cell(row, r)); ok {
			return n.Value
		}
		return math.NaN()
	}
	ticker := b.cell(row, symbol)
	atPar := figure(price) == 1 || figure(units) == figure(value)
	named := slices.ContainsFunc(e.names, saysCash) || strings.HasSuffix(ticker, "**") || isMoneyFund(ticker) || len(ticker) == 3 && ticker == e.currency
	if strings.EqualFold(e.names[0], cashName) && (!known(figure(price)) || figure(units) == 1) {
		return true
	}
	return named && (atPar || or(figure(units), 0) == 0 && !known(figure(price)))
}

// describe reads the words of a row.
func (b block) describe(row formats.Record) entry {
	e := entry{line: row.Line, short: isShort(b.cell(row, side)) || isShort(b.cell(row, class)), notional: saysNotional(b.cell(row, class))}
	e.currency = cmp.Or(numbers.ParseCurrency(b.cell(row, currency)), numbers.CellCurrency(b.cell(row, value)))
	for _, r := range []role{symbol, code, description} {
		name := celltext.Printable(b.cell(row, r))
		if b.valued() {
			name = b.tidyName(row, name)
		}
		if name != "" {
			e.names = append(e.names, name)
		}
	}
	// A contract that is listed under its underlying must not pass for that.
	if saysContract(b.cell(row, class)) && len(e.names) > 0 && isTicker(e.names[0]) {
		e.names = []string{e.names[0] + " contract"}
	}
	return e
}

// tidyName makes a name fit to print, and to type in a list of names.
func (b block) tidyName(row formats.Record, name string) string {
	if strings.HasPrefix(name, "#") || strings.HasPrefix(name, "Err:") {
		return "" // A spreadsheet took an option's leading minus for a formula.
	}
	if number := b.cell(row, account); digitRun.MatchString(number) {
		name = strings.ReplaceAll(name, number, "…")
	}
	if b.cell(row, units) == "" {
		name = digitRun.ReplaceAllString(name, "…") // The row may stand for an account.
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Trim(name, "=-*"), ",", " ")), " ")
}

func (r *reader) add(e entry, c columns, row formats.Record) error {
	if len(r.entries) == maxEntries {
		return message.Linef(row.Line, "there are more holdings than the limit of %d", maxEntries)
	}
	for k, figure := range figureRoles {
		n, ok := numbers.Parse(c.cell(row, figure))
		if !ok || n.Percent {
			n = numbers.Number{Value: math.NaN()}
		}
		r.figures[k].Index = c.at[figure]
		if err := r.figures[k].Add(n, row); err != nil {
			return err
		}
	}
	if len(e.names) > 0 && !strings.EqualFold(c.cell(row, detail), "lot") {
		key := strings.ToLower(e.names[0])
		r.lines[key] = cmp.Or(r.lines[key], row.Line)
	}
	r.entries = append(r.entries, e)
	return nil
}

// settle fills in the figures that an entry implies.
func (r *reader) settle(e *entry) {
	e.currency = cmp.Or(e.currency, r.base)
	if e.kind == security && (e.short || or(e.value, e.baseValue) < 0) {
		e.units, e.value, e.baseValue = -math.Abs(e.units), -math.Abs(e.value), -math.Abs(e.baseValue)
	}
	if numbers.MayBeOneCurrency(e.currency, r.base) {
		e.value = or(e.value, e.baseValue)
	}
	if e.kind == cash {
		e.price = 1
	}
	e.value = or(e.value, e.units*e.price)
}

func tooWide(b block, row formats.Record) error {
	return message.Linef(row.Line, "the row has %d cells where %d are expected; write an asset and its units, or head the columns asset and units", row.Width(), b.width)
}

func notAHolding(row formats.Record) error {
	return message.Linef(row.Line, "the row is not an asset and its number of units")
}
