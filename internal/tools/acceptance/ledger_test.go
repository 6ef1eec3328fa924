//go:build acceptance

package acceptance

import (
	"bytes"
	"encoding/csv"
	"maps"
	"math"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// TestLedgerOfASixtyForty holds the program's equity against an account that is kept
// here by the rules of docs/method.md, with none of the program's code.
func TestLedgerOfASixtyForty(t *testing.T) {
	const from, to = "2006-01-03", "2026-03-26"
	prices, bills, out := dataFile(t, "prices", "multi-asset-etfs.csv"), dataFile(t, "prices", "DTB3.csv"), t.TempDir()
	output, err := exec.CommandContext(t.Context(), "go", "run", "../../../cmd/drl-trade", "backtest", prices, "--asset", "SPY,TLT", "--weights", "SPY=60%,TLT=40%",
		"--rebalance", "monthly", "--lot", "1", "--cash-rate", bills, "--from", from, "--to", to, "--seeds", "1", "--steps", "20", "--out", out).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	closes, equity := cellsByDate(t, prices), cellsByDate(t, filepath.Join(out, "equity.csv"))
	discounts := cellsByDate(t, bills)

	book := shareBook{cash: exactly("100000"), shares: map[string]*big.Rat{"SPY": new(big.Rat), "TLT": new(big.Rat)}}
	widest, month, due, discount := 0.0, "", false, ""
	for _, date := range slices.Sorted(maps.Keys(closes)) {
		if date < from || date > to {
			continue
		}
		if discount != "" {
			book.earn(discount)
		}
		if due {
			book.rebalance(closes[date])
		}
		gap, _ := new(big.Rat).Sub(book.equity(closes[date]), exactly(equity[date]["yours"])).Float64()
		widest, due, month = max(widest, math.Abs(gap)), date[:7] != month, date[:7]
		discount = latestDiscount(discounts, date)
	}
	t.Logf("%d trades, ending at %s", book.trades, book.equity(closes[to]).FloatString(2))
	within(t, "the widest gap on any bar, in money", widest, 0, 0.005)
}

type shareBook struct {
	cash   *big.Rat
	shares map[string]*big.Rat
	trades int
}

func (b *shareBook) equity(closes map[string]string) *big.Rat {
	total := new(big.Rat).Set(b.cash)
	for name, shares := range b.shares {
		total.Add(total, times(shares, exactly(closes[name])))
	}
	return total
}

// earn adds a bar's interest: a 252nd of a year of rolling bills of 91 days.
func (b *shareBook) earn(discount string) {
	percent, _ := exactly(discount).Float64()
	growth := new(big.Rat).SetFloat64(math.Pow(1-percent/100*91/360, -365.0/91/252))
	b.cash = exactly(times(b.cash, growth).FloatString(10))
}

// rebalance fills the smaller order first, so a sale comes before a purchase.
func (b *shareBook) rebalance(closes map[string]string) {
	equity, gaps, names := b.equity(closes), map[string]*big.Rat{}, []string{"SPY", "TLT"}
	for name, weight := range map[string]string{"SPY": "0.6", "TLT": "0.4"} {
		gaps[name] = new(big.Rat).Sub(times(equity, exactly(weight)), times(b.shares[name], exactly(closes[name])))
	}
	slices.SortStableFunc(names, func(x, y string) int { return gaps[x].Cmp(gaps[y]) })
	for _, name := range names {
		price := exactly(closes[name])
		shares := wholeTimes(gaps[name], price)
		if most := wholeTimes(b.cash, times(price, exactly("1.0005"))); shares.Cmp(most) > 0 {
			shares = most
		}
		value := times(shares, price)
		b.cash.Sub(b.cash, value).Sub(b.cash, times(new(big.Rat).Abs(value), exactly("0.0005")))
		b.shares[name].Add(b.shares[name], shares)
		b.trades += shares.Sign() * shares.Sign()
	}
}

func latestDiscount(discounts map[string]map[string]string, date string) string {
	for day, _ := time.Parse(time.DateOnly, date); ; day = day.AddDate(0, 0, -1) {
		if discount := discounts[day.Format(time.DateOnly)]["DTB3"]; discount != "" {
			return discount
		}
	}
}

func exactly(decimal string) *big.Rat {
	number, _ := new(big.Rat).SetString(decimal)
	return number
}

func times(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }

// wholeTimes is how often a price goes into an amount, rounded toward zero.
func wholeTimes(amount, price *big.Rat) *big.Rat {
	ratio := new(big.Rat).Quo(amount, price)
	return new(big.Rat).SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
}

// cellsByDate keys a CSV file by its first column, and then by heading.
func cellsByDate(t *testing.T, path string) map[string]map[string]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	cells := map[string]map[string]string{}
	for _, row := range rows[1:] {
		cells[row[0]] = map[string]string{}
		for i, heading := range rows[0] {
			cells[row[0]][heading] = row[i]
		}
	}
	return cells
}
