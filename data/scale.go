package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/data/internal/seq"
)

const (
	// leastJump is the smallest factor that a split could make of a move.
	leastJump = 1.4
	// longestSpike is how many bars a price may stay away and still be one fault.
	longestSpike = 5
)

// splitRatios are the usual numbers of new shares for an old one, or of old for a new one.
var splitRatios = []float64{1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100, 1000}

// isJump reports whether a move is as large as the smallest split could make it.
func isJump(from, to float64) bool { return from > leastJump*to || to > leastJump*from }

// nearestRatio returns the usual ratio that is nearest to a move, and how far off it is.
func nearestRatio(from, to float64) (ratio, off float64) {
	factor := max(from/to, to/from)
	ratio = slices.MinFunc(splitRatios, func(a, b float64) int { return cmp.Compare(apart(factor, a), apart(factor, b)) })
	return ratio, apart(factor, ratio)
}

// changesUnits reports whether a move is that from pence to pounds or the like, either way.
func changesUnits(from, to float64) bool {
	ratio, off := nearestRatio(from, to)
	return ratio >= 100 && off < 0.2
}

// isCoarse reports whether two prices are so few cents that one tick doubles or halves them.
func isCoarse(a, b float64) bool {
	fewTicks := func(v float64) bool {
		digit := v / math.Pow10(int(math.Floor(math.Log10(v))))
		return v < 0.1 && math.Abs(digit-math.Round(digit)) < 1e-9
	}
	return fewTicks(a) && fewTicks(b) && max(a/b, b/a) < 10
}

// omitOtherUnits leaves out a few bars in other units, after which the price comes back. Were it
// not to, the change would stop the run. So whatever later rows say, no decision is made on them.
func (p *Prices) omitOtherUnits(a *Asset) {
	b := p.barsOf(a)
	for k := 1; k < b.len(); k++ {
		if !isJump(b.close(k-1), b.close(k)) || !changesUnits(b.close(k-1), b.close(k)) || a.isReal(b.time(k)) {
			continue
		}
		end := k + 1
		for end < min(b.len(), k+longestSpike) && changesUnits(b.close(k-1), b.close(end)) {
			end++
		}
		if end < b.len() && !isJump(b.close(k-1), b.close(end)) {
			p.omit(a, Omission{Cause: OtherUnits}, b.index[k:end])
			k = end
		}
	}
}

// omitWildOpens leaves out the opens that lie far from two closes which agree.
// No close shows such a fault, yet one fill there can make a backtest.
func (p *Prices) omitWildOpens(a *Asset) {
	if a.Open == nil {
		return
	}
	b := p.barsOf(a)
	for k := 1; k < b.len(); k++ {
		open := b.open(k)
		if !(open > 0) || !isJump(b.close(k-1), open) || !isJump(open, b.close(k)) || a.isReal(b.time(k)) {
			continue
		}
		away := min(apart(open, b.close(k-1)), apart(open, b.close(k)))
		if away > 4*math.Abs(b.moves[k]) && away > 6*b.usual(k-nearby, k, away) {
			p.omit(a, Omission{Cause: WildOpen}, b.index[k:k+1])
		}
	}
}

// scaleDoubts finds the moves that are more like faults than like markets.
func (b bars) scaleDoubts() []doubtfulBar {
	var doubts []doubtfulBar
	for k := 1; k < b.len(); k++ {
		if back := b.spikeEnd(k); back > 0 {
			if !b.isReal(b.time(k)) {
				doubts = append(doubts, b.doubt(k, "and is back at %.6g on %s, like a bad price", b.close(back), b.date(back)).dropping(b, k, back-1))
			}
			k = back
		} else if ratio := b.splitAt(k); ratio != 0 && !b.isReal(b.time(k)) {
			doubts = append(doubts, b.splitDoubt(k, ratio))
		}
	}
	return doubts
}

// splitDoubt takes a few bars in other units at either end of the history for the ones at fault.
func (b bars) splitDoubt(k int, ratio float64) doubtfulBar {
	if !changesUnits(b.close(k-1), b.close(k)) {
		return b.doubt(k, "like an unadjusted %s split", ratioText(ratio)).splitting(ratio)
	}
	d := b.doubt(k, "like a change of units")
	switch {
	case b.len()-k <= longestSpike:
		return d.dropping(b, k, b.len()-1)
	case k <= longestSpike:
		return d.dropping(b, 0, k-1)
	}
	return d.splitting(ratio)
}

// spikeEnd returns the bar at which a price that leaps at bar k is back, amid
// calm, and else 0. A real shock is followed by wild bars, or does not wholly revert.
func (b bars) spikeEnd(k int) int {
	const least, calmMoves, leastBars = 0.03, 6, 10
	if math.Abs(b.moves[k]) < least || b.len() < leastBars {
		return 0
	}
	for back := k + 1; back < min(b.len(), k+longestSpike+1); back++ {
		size := min(math.Abs(b.moves[k]), math.Abs(b.moves[back]))
		if size < least || b.moves[k]*b.moves[back] > 0 || apart(b.close(back), b.close(k-1)) > size/3 {
			continue
		}
		// If the bar opened where the last one closed, and the next where this one did, the market was there.
		traded := apart(b.open(k), b.close(k-1)) < size/3 && apart(b.open(back), b.close(back-1)) < size/3 && size < math.Log(leastJump)
		if !traded && !isCoarse(b.close(k-1), b.close(k)) && size > least+calmMoves*b.usual(k-nearby, back+nearby+1, size/3, k, back) {
			return back
		}
	}
	return 0
}

// splitAt returns the ratio, in new shares to old, of a split that would explain
// the move into bar k as well as the market does, and else 0.
func (b bars) splitAt(k int) float64 {
	const huge, absurd = 4, 50
	from, to := b.close(k-1), b.close(k)
	if !isJump(from, to) || isCoarse(from, to) {
		return 0
	}
	factor, fell := max(from/to, to/from), to < from
	ratio, fits := b.fitsSplit(k)
	switch {
	case factor > absurd, !fell && (factor > huge || fits && ratio >= 2):
	case !fell, b.stormFollows(k):
		return 0
	case b.afterHalt(k): // Prices do collapse then, so only an open at a common ratio is in doubt.
		if !fits || ratio > huge || math.IsNaN(b.freshOpen(k)) {
			return 0
		}
	case !fits && (factor < huge || isJump(b.freshOpen(k), to)):
		return 0
	}
	if apart(factor, ratio) > 0.1 {
		ratio = math.Round(factor)
	}
	if fell {
		return ratio
	}
	return 1 / ratio
}

// fitsSplit returns the ratio nearest to the move into bar k, and whether what it leaves is an ordinary move.
func (b bars) fitsSplit(k int) (ratio float64, fits bool) {
	from, to, open := b.close(k-1), b.close(k), b.freshOpen(k)
	size := math.Abs(b.moves[k])
	usual := b.usual(k-nearby, k+nearby+1, size/3, k)
	ratio, off := nearestRatio(from, to)
	// Markets do fall by a third overnight, so 3:2 must fit closely, and amid deep calm.
	calmMoves, tolerance := 9.0, min(max(4*usual, 0.03), 0.12)
	if ratio < 2 {
		calmMoves, tolerance = 18, min(max(3*usual, 0.015), 0.04)
	}
	if !math.IsNaN(open) { // A split is over by the open, and the day after it is ordinary.
		if apart(open, to) > max(0.06, 4*usual) {
			return ratio, false
		}
		off, calmMoves = math.Abs(apart(from, open)-math.Log(ratio)), 4
		tolerance = min(0.04*(ratio-1), max(tolerance, 0.05))
	}
	return ratio, off <= tolerance && (size > calmMoves*usual || b.len() < nearby)
}

// stormFollows reports whether most of the bars just after bar k are far wilder than those before it.
func (b bars) stormFollows(k int) bool {
	const after, wilder, least = 5, 3, 0.03
	wild := max(wilder*b.usual(k-nearby, k, math.Log(leastJump)), least)
	return seq.Count(b.moves[k+1:min(b.len(), k+1+after)], func(move float64) bool { return math.Abs(move) >= wild }) > after/2
}

func ratioText(ratio float64) string {
	switch {
	case ratio == 1.5:
		return "3:2"
	case ratio < 1:
		return fmt.Sprintf("1:%.0f", 1/ratio)
	}
	return fmt.Sprintf("%.0f:1", ratio)
}
