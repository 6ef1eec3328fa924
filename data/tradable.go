package data

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/drl-trade/drl-trade/data/internal/numbers"
	"github.com/drl-trade/drl-trade/data/internal/seq"
)

// Tradable returns a *DoubtError if p has prices that only the user can settle: at or
// below zero, in other units, filled, or moving as a split or a bad price does. A last
// price of 0 is a total loss, and no fault.
func (p *Prices) Tradable() error {
	if err := p.checkCurrencies(); err != nil {
		return err
	}
	var doubts []doubtfulBar
	for i := range p.Assets {
		a := &p.Assets[i]
		b := p.barsOf(a)
		own := slices.Concat(p.signDoubts(a), b.scaleDoubts(), b.fillDoubts())
		slices.SortStableFunc(own, func(a, b doubtfulBar) int { return a.bar - b.bar })
		doubts = append(doubts, withoutOverlaps(own)...)
	}
	if doubts == nil {
		return nil
	}
	return p.doubtError(doubts)
}

// A doubtfulBar stops a run, and carries the answers that would settle it.
type doubtfulBar struct {
	asset     *Asset
	bar       int // in the calendar
	text      string
	drop      []int   // the first and last bars to leave out, if that is the safe cure
	ratio     float64 // of the split that would explain it, if any
	mayBeReal bool
	covered   bool // by the drop of another
}

// withoutOverlaps marks the doubts, in the order of their bars, that a longer drop settles too. Their own cure would find no bar.
func withoutOverlaps(doubts []doubtfulBar) []doubtfulBar {
	for i, d := range doubts {
		if d.drop == nil || doubts[i].covered {
			continue
		}
		for j := i - 1; j >= 0 && doubts[j].bar >= d.drop[0]; j-- {
			doubts[j].covered = true
		}
		for j := i + 1; j < len(doubts) && doubts[j].bar <= d.drop[1]; j++ {
			doubts[j].covered = true
		}
	}
	return doubts
}

// doubt describes the move into bar k.
func (b bars) doubt(k int, format string, args ...any) doubtfulBar {
	text := fmt.Sprintf("%s goes from %.6g to %.6g on %s, ", b.Name, b.close(k-1), b.close(k), b.date(k))
	return doubtfulBar{asset: b.Asset, bar: b.index[k], text: text + fmt.Sprintf(format, args...), mayBeReal: true}
}

func (d doubtfulBar) dropping(b bars, first, last int) doubtfulBar {
	d.drop = []int{b.index[first], b.index[last]}
	return d
}

// dates writes a stretch of bars as --drop takes it.
func (p *Prices) dates(first, last int) string {
	if first == last {
		return p.FormatBar(first)
	}
	return p.FormatBar(first) + ".." + p.FormatBar(last)
}

// signDoubts finds each stretch of prices at or below zero.
func (p *Prices) signDoubts(a *Asset) []doubtfulBar {
	var doubts []doubtfulBar
	first, last, _ := a.Span()
	within := false
	for i, price := range a.Close {
		open := seq.At(a.Open, int32(i))
		totalLoss := i == last && i > first && price == 0 && !(open < 0)
		if open <= 0 {
			price = min(price, open)
		}
		switch {
		case math.IsNaN(price):
			continue
		case price > 0 || totalLoss:
			within = false
			continue
		case !within:
			text := fmt.Sprintf("%s is %.10g on %s, and a price at or below zero has no return", a.Name, price, p.FormatBar(i))
			if i > first {
				text += " (--to " + p.FormatBar(i-1) + " ends before it)"
			}
			doubts, within = append(doubts, doubtfulBar{asset: a, bar: i, text: text}), true
		}
		d := &doubts[len(doubts)-1]
		d.drop = []int{d.bar, i}
	}
	return doubts
}

// DoubtError lists all that is open in some prices, with the flags that settle it.
type DoubtError struct {
	Doubts []string // each with its file and line, where they are known
	// Drops and Splits would mend them all, as the Options of those names.
	Drops, Splits []string
	// Real are the Splits that would instead take the moves as they are.
	Real []string
	// OrSplits would take for splits the moves that Drops leaves out for safety.
	OrSplits []string
	// InPlan words the advice as the lines of a plan, and not as flags.
	InPlan bool
}

func (p *Prices) doubtError(doubts []doubtfulBar) *DoubtError {
	e := &DoubtError{}
	for _, d := range doubts {
		text, asset := d.text, ""
		if line := d.asset.lines.at(p.Times[d.bar]); line > 0 {
			text = fmt.Sprintf("%s, line %d: %s", d.asset.File, line, text)
		}
		if len(p.Assets) > 1 || p.chosen {
			asset = flagName(d.asset.Name) + "@"
		}
		e.Doubts = append(e.Doubts, text)
		move := asset + p.FormatBar(d.bar) + "="
		if d.drop != nil && !d.covered {
			e.Drops = append(e.Drops, asset+p.dates(d.drop[0], d.drop[1]))
		}
		switch {
		case d.ratio == 0:
		case d.drop != nil || d.covered:
			e.OrSplits = append(e.OrSplits, move+ratioText(d.ratio))
		default:
			e.Splits = append(e.Splits, move+ratioText(d.ratio))
		}
		if d.mayBeReal {
			e.Real = append(e.Real, move+"1")
		}
	}
	return e
}

// Listed returns the first Doubts, and counts the rest.
func (e *DoubtError) Listed() []string {
	const most = 50
	if more := len(e.Doubts) - most; more > 0 {
		return append(e.Doubts[:most:most], fmt.Sprintf("and %d more", more))
	}
	return e.Doubts
}

// Advice returns lines that end in the flags for all the doubts, ready to paste.
func (e *DoubtError) Advice() []string {
	var lines []string
	cure, option := flagText("drop", e.Drops)+flagText("split", e.Splits), flagText
	if e.InPlan {
		cure, option = planText("drop", e.Drops), planText
		if cure != "" && e.Splits != nil {
			cure += " and, on another line,"
		}
		cure += planText("split", e.Splits)
	}
	if cure != "" {
		lines = append(lines, "if the file is wrong, add"+cure)
	}
	if e.OrSplits != nil {
		lines = append(lines, "if the shares were split, give in place of that drop"+option("split", e.OrSplits))
	}
	switch {
	case len(e.Real) > 1:
		lines = append(lines, "for each move that was real, give instead its part of"+option("split", e.Real))
	case len(e.Real) == 1:
		lines = append(lines, "if the move was real, give instead"+option("split", e.Real))
	}
	return lines
}

func (e *DoubtError) Error() string { return strings.Join(slices.Concat(e.Listed(), e.Advice()), "; ") }

var safeInShells = regexp.MustCompile(`^[\pL\pN@:=,._/+-]+$`)

// flagText writes a flag after a space, quoted so that an asset's name stays text in a shell.
func flagText(name string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	text := strings.Join(values, ",")
	if !safeInShells.MatchString(text) || text[0] == '=' {
		text = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return " --" + name + " " + text
}

// planText writes a setting of a plan after a space.
func planText(name string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return fmt.Sprintf(" %s = %q", name, strings.Join(values, ","))
}

// checkCurrencies refuses assets in different currencies, whose values cannot be added up.
func (p *Prices) checkCurrencies() error {
	var distinct []*Asset
	for i := range p.Assets {
		a := &p.Assets[i]
		for _, b := range distinct {
			if !numbers.MayBeOneCurrency(a.Currency, b.Currency) {
				return fmt.Errorf("%s is in %s and %s is in %s, so their values cannot be added up; convert the prices to one currency, or choose assets of one with --asset",
					b.Name, b.Currency, a.Name, a.Currency)
			}
		}
		if !slices.ContainsFunc(distinct, func(b *Asset) bool { return b.Currency == a.Currency }) {
			distinct = append(distinct, a)
		}
	}
	return nil
}
