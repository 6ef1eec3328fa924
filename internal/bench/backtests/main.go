//go:build linux

// Backtests times whole runs of the program that it is given: on one core and on
// two, and as the price file grows. docs/performance.md gives the figures.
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

	two, one := b.time("built-in sample, two cores", 2), b.time("built-in sample, one core", 1)
	fmt.Printf("Two cores are %.2f times as fast as one.\n", one.seconds/two.seconds)
	short, long := b.simulated(8000), b.simulated(80_000)
	fmt.Printf("Ten times the bars take %.1f times the time and %.1f times the memory.\n", long.seconds/short.seconds, long.megabytes/short.megabytes)
	return b.err
}

// bench does nothing more after its first error.
type bench struct {
	program, scratch string
	err              error
}

func (b *bench) simulated(bars int) cost {
	path := filepath.Join(b.scratch, "prices.csv")
	b.once(1, "simulate", "garch", "--bars", strconv.Itoa(bars), "--out", path)
	return b.time(fmt.Sprintf("%d simulated bars, two cores", bars), 2, path)
}

// time prints and returns the median round of a backtest that writes all its files.
func (b *bench) time(name string, cores int, prices ...string) cost {
	costs := make([]cost, rounds)
	for i := range costs {
		costs[i] = b.once(cores, append([]string{"backtest", "--out", filepath.Join(b.scratch, "out")}, prices...)...)
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	median := costs[rounds/2]
	fmt.Printf("%-36s %6.1f s %6.0f MB\n", name, median.seconds, median.megabytes)
	return median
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
