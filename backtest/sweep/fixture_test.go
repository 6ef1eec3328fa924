package sweep

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/safefile"
	"github.com/drl-trade/drl-trade/market/sim"
)

// quick makes a trial cost a few milliseconds.
const quick = "seeds = 1\nsteps = 5\nhidden = [4]\nbatch = 8\n"

// A desk is a user's folder, with a.csv, b.csv and wide.csv, whose columns are A and B.
type desk struct {
	*testing.T
	dir string
}

func newDesk(t *testing.T) desk {
	d := desk{t, t.TempDir()}
	d.savePrices("a.csv", d.walk("A", 1))
	d.savePrices("b.csv", d.walk("B", 2))
	d.savePrices("wide.csv", d.walk("A", 1), d.walk("B", 2))
	return d
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (d desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }
func (d desk) read(name string) string { return string(must(os.ReadFile(d.path(name)))) }
func (d desk) write(name, text string) { d.check(os.WriteFile(d.path(name), []byte(text), 0o666)) }

func (d desk) walk(name string, seed uint64) *data.Prices {
	prices := must(sim.Generate(sim.DefaultRandomWalk(), 500, seed))
	prices.Assets[0].Name = name
	return prices
}

func (d desk) savePrices(name string, each ...*data.Prices) {
	all := *each[0]
	for _, prices := range each[1:] {
		all.Assets = append(all.Assets, prices.Assets...)
	}
	d.check(safefile.Write(d.path(name), all.WriteCSV))
}

func (d desk) plan(text string) (*Plan, error) {
	d.write("plan.toml", text)
	return ReadPlan(d.path("plan.toml"))
}

func (d desk) open(plan, out string) *Sweep {
	return must(Open(d.Context(), must(d.plan(quick+plan)), d.path(out)))
}

// sweep runs and merges a plan, and wants that counts.
func (d desk) sweep(plan, out string, want Counts) *Summary {
	d.Helper()
	s := d.open(plan, out)
	if got := must(s.Run(d.Context(), Shard{})); got != want {
		d.Fatalf("counts %+v, want %+v", got, want)
	}
	return must(s.Merge(d.Context()))
}

func (d desk) sameResults(out, other string) {
	d.Helper()
	for _, name := range []string{ResultsFile, SummaryFile, PageFile} {
		if d.read(filepath.Join(out, name)) != d.read(filepath.Join(other, name)) {
			d.Errorf("%s differs between %s and %s", name, out, other)
		}
	}
}
