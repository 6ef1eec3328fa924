package study

import (
	"fmt"
	"slices"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market"
)

// A roll gathers the assets that one note is about.
type roll []string

func (r *roll) add(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

// note is empty if no asset was added.
func (r roll) note(treatment string) []string {
	if len(r) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s.", treatment, fewOf(r))}
}

// absenceNotes say what a backtest did about the assets that lack some of the bars tested.
func absenceNotes(prices *data.Prices, from int) []string {
	var late, ended, gapped, halted roll
	for i, asset := range prices.Assets {
		first, last, bars := asset.Span()
		if bars == 0 {
			continue
		}
		if first > from {
			late.add("%s on %s", asset.Name, prices.Clock.Format(prices.Times[first]))
		}
		if _, listed := market.Quote(prices, i); !listed {
			ended.add("%s on %s", asset.Name, prices.Clock.Format(prices.Times[last]))
		}
		waited := 0
		for before, after := range asset.Steps() {
			if after <= from || after == before+1 {
				continue
			}
			if _, listed := market.Quote(prices.Slice(0, after), i); listed {
				waited += after - max(from, before) - 1
			} else {
				move := show.Signed(show.Percent(asset.Close[after]/asset.Close[before]-1, 1))
				halted.add("%s (%s on %s)", asset.Name, move, prices.Clock.Format(prices.Times[after]))
			}
		}
		if waited > 0 {
			gapped.add("%s (%s)", asset.Name, show.Count(waited))
		}
	}
	return slices.Concat(
		late.note("Listed during the test, and not held before"),
		ended.note("Ended, and sold at the last price if held, though a real delisting may pay less"),
		halted.note("Silent for over two weeks, so sold at the last price if held. A real halt allows no such sale, and the results lack the move that ended it"),
		gapped.note("Without a price on some bars, on which it earned 0 and its orders waited"),
	)
}

// silenceNotes name the assets without a price at the last bar, as when one of several files was not refreshed.
func silenceNotes(prices *data.Prices) []string {
	var stale, ended roll
	for i, asset := range prices.Assets {
		_, last, bars := asset.Span()
		if bars == 0 || last == prices.Len()-1 {
			continue
		}
		silent := &stale
		if _, listed := market.Quote(prices, i); !listed {
			silent = &ended
		}
		silent.add("%s on %s", asset.Name, prices.Clock.Format(prices.Times[last]))
	}
	return slices.Concat(
		stale.note("Without a price at this bar, so valued and sized at an earlier one"),
		ended.note("Taken to have ended, and given no weight, since the prices stop"),
	)
}
