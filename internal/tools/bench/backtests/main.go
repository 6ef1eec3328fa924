//go:build linux

// Backtests times whole runs of the program that it is given: on one core and on
// two, as the price file grows, and as a risk sheet's assets do. docs/performance.md and
// docs/risk.md give the figures.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const rounds = 3

type cost struct{ seconds, megabytes float64 }

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "backtests:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("give the path of drl-trade")
	}
	scratch, err := os.MkdirTemp("", "backtests")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // The timings stand either way.
	b := bench{program: args[0], scratch: scratch}

	two, one := b.compare(job{"built-in sample, two cores", 2, []string{"backtest"}}, job{"built-in sample, one core", 1, []string{"backtest"}})
	fmt.Printf("Two cores are %.2f times as fast as one.\n", one.seconds/two.seconds)
	short, long := b.compare(b.simulated(8000), b.simulated(80_000))
	fmt.Printf("Ten times the bars take %.1f times the time and %.1f times the memory.\n", long.seconds/short.seconds, long.megabytes/short.megabytes)
	b.compare(b.sheet(10), b.sheet(500))
	return b.err
}

// bench does nothing more after its first error.
type bench struct {
	program, scratch string
	err              error
}

// A job is a command that writes all its files.
type job struct {
	name  string
	cores int
	args  []string
}

func (b *bench) simulated(bars int) job {
	path := filepath.Join(b.scratch, fmt.Sprint(bars, ".csv"))
	b.once(1, "simulate", "garch", "--bars", strconv.Itoa(bars), "--out", path)
	return job{fmt.Sprintf("%d simulated bars, two cores", bars), 2, []string{"backtest", path}}
}

// sheet is the risk of equal weights, with 20 years of prices.
func (b *bench) sheet(assets int) job {
	path, position := filepath.Join(b.scratch, fmt.Sprint(assets, "-assets.csv")), make([]string, assets)
	b.once(1, "simulate", "garch", "--bars", "5040", "--assets", strconv.Itoa(assets), "--out", path)
	for i := range position {
		position[i] = fmt.Sprintf("SIM%d=%g", i+1, 1/float64(assets))
	}
	return job{fmt.Sprintf("risk of %d assets, two cores", assets), 2, []string{"risk", path, "--position", strings.Join(position, ",")}}
}

// compare prints and returns each job's median round. They take turns, so that a change in the machine's load touches both.
func (b *bench) compare(first, second job) (cost, cost) {
	jobs := [2]job{first, second}
	var costs [2][rounds]cost
	for round := range rounds {
		for i, j := range jobs {
			costs[i][round] = b.once(j.cores, append(j.args, "--out", filepath.Join(b.scratch, "out"))...)
		}
	}
	for i, j := range jobs {
		slices.SortFunc(costs[i][:], func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
		median := costs[i][rounds/2]
		fmt.Printf("%-36s %6.1f s (%.1f–%.1f) %6.0f MB\n", j.name, median.seconds, costs[i][0].seconds, costs[i][rounds-1].seconds, median.megabytes)
	}
	return costs[0][rounds/2], costs[1][rounds/2]
}

func (b *bench) once(cores int, args ...string) cost {
	if b.err != nil {
		return cost{}
	}
	command := exec.Command(b.program, args...)
	command.Env = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(cores))
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.err = fmt.Errorf("%v: %w: %s", args, err, output)
		return cost{}
	}
	return cost{time.Since(start).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}
