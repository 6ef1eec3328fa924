//go:build acceptance

package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/backtest/stats"
	"github.com/drl-trade/drl-trade/backtest/sweep"
)

// A sweeper runs the program on a plan, in a folder of its own.
type sweeper struct {
	*testing.T
	program, dir string
}

type sweepOutput struct {
	sweep.Counts
	sweep.Summary
}

func newSweeper(t *testing.T, plan string) sweeper {
	s := sweeper{t, filepath.Join(t.TempDir(), "drl-trade"), t.TempDir()}
	runIn(t, repositoryRoot, "go", "build", "-o", s.program, "./cmd/drl-trade")
	writeText(t, filepath.Join(s.dir, "plan.toml"), plan)
	return s
}

func (s sweeper) simulate(kind, file string, bars, seed int) {
	runIn(s.T, s.dir, s.program, "simulate", kind, "--out", file, "--bars", strconv.Itoa(bars), "--seed", strconv.Itoa(seed))
}

func (s sweeper) start(out string, flags ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), s.program, append([]string{"sweep", "plan.toml", "--json", "--out", out}, flags...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, new(bytes.Buffer), new(bytes.Buffer)
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	return cmd
}

func finished[T any](s sweeper, cmd *exec.Cmd) (output T) {
	s.Helper()
	err := cmd.Wait()
	if err == nil {
		err = json.Unmarshal(cmd.Stdout.(*bytes.Buffer).Bytes(), &output)
	}
	if err != nil {
		s.Fatalf("%v: %v\n%s", cmd.Args, err, cmd.Stderr)
	}
	return output
}

func (s sweeper) run(out string) sweepOutput { return finished[sweepOutput](s, s.start(out)) }

func (s sweeper) sameAsAlone(out string) {
	s.Helper()
	if readText(s.T, filepath.Join(s.dir, out, sweep.ResultsFile)) != readText(s.T, filepath.Join(s.dir, "alone", sweep.ResultsFile)) {
		s.Errorf("%s differs from the results of a sweep left alone", out)
	}
}

const (
	crashTrials = 48
	crashPlan   = `seeds = 2
steps = 100
hidden = [16]
[grid]
prices = ["a.csv", "b.csv"]
seed = [1, 3, 5, 7]
policy = ["cvar", "variance"]
alpha = [0.025, 0.05, 0.1]
`
)

func TestSweepResultsAreTheSameHoweverItRuns(t *testing.T) {
	s := newSweeper(t, crashPlan)
	s.simulate("garch", "a.csv", 800, 1)
	s.simulate("ar1", "b.csv", 800, 2)
	began := time.Now()
	s.run("alone")
	whole := time.Since(began)

	part := func(name string, check func(sweeper)) {
		t.Run(name, func(t *testing.T) { check(sweeper{t, s.program, s.dir}) })
	}
	part("killed", func(s sweeper) { s.killRepeatedly(whole) })
	part("three shards", func(s sweeper) { s.together("shards", "--shard=1/3", "--shard=2/3", "--shard=3/3") })
	part("two processes", func(s sweeper) { s.together("both", "--shard=1/1", "--shard=1/1") })
	part("slurm", sweeper.onSlurm)
	part("changes", sweeper.afterChanges)
}

// killRepeatedly counts only the kills that found the sweep running.
func (s sweeper) killRepeatedly(whole time.Duration) {
	rng, round := rand.New(rand.NewPCG(1, 1)), 0
	out := func() string { return fmt.Sprint("killed-", round) }
	for kills := 0; kills < 20; {
		cmd := s.start(out())
		timer := time.AfterFunc(time.Duration(rng.Int64N(int64(whole/4))), func() { _ = cmd.Process.Kill() })
		if err := cmd.Wait(); timer.Stop() || err == nil {
			s.sameAsAlone(out())
			round++
		} else {
			kills++
		}
	}
	s.Logf("after 20 kills over %d sweeps, the last run: %+v", round+1, s.run(out()).Counts)
	s.sameAsAlone(out())
	for _, pattern := range []string{".draft-*", "trials/*.lock", "trials/*/.draft-*"} {
		if left, _ := filepath.Glob(filepath.Join(s.dir, "killed-*", pattern)); len(left) > 0 {
			s.Errorf("left behind: %v", left)
		}
	}
}

// together starts a process for each flag, and wants no trial run twice.
func (s sweeper) together(out string, flags ...string) {
	var processes []*exec.Cmd
	for _, flag := range flags {
		processes = append(processes, s.start(out, flag))
	}
	ran := 0
	for _, cmd := range processes {
		counts := finished[sweep.Counts](s, cmd)
		s.Logf("%+v", counts)
		ran += counts.Ran
	}
	within(s, "trials run", float64(ran), crashTrials, crashTrials)
	s.sameAsAlone(out)
}

func (s sweeper) onSlurm() {
	cluster, script := s.TempDir(), filepath.Join(repositoryRoot, "internal", "tools", "acceptance", "slurm.sh")
	s.Setenv("SLURM_CONF", filepath.Join(cluster, "slurm.conf"))
	runIn(s.T, ".", "sh", append([]string{script, "start", cluster}, freePorts(s.T, 2)...)...)
	defer runIn(s.T, ".", "sh", script, "stop", cluster)

	const out = `it's 100%j "on" $(slurm)`
	jobs := finished[sweep.Jobs](s, s.start(out, "--slurm", "--sbatch=--time=10"))
	within(s, "tasks for 8 groups under a MaxArraySize of 4", float64(jobs.Shards), 4, 4)
	requeued := ""
	for deadline := time.Now().Add(5 * time.Minute); runIn(s.T, ".", "squeue", "--noheader") != ""; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("the jobs did not end:\n", runIn(s.T, ".", "squeue"))
		}
		if requeued != "" {
			continue
		}
		running := strings.Fields(runIn(s.T, ".", "squeue", "--noheader", "--states=running", "--format=%i", "--jobs="+jobs.Array))
		if len(running) > 0 && exec.Command("scontrol", "requeue", running[0]).Run() == nil {
			requeued = running[0]
		}
	}
	if requeued == "" || !strings.Contains(runIn(s.T, ".", "scontrol", "show", "job", requeued), "Restarts=1") {
		s.Errorf("task %q was not requeued", requeued)
	}
	if log := readText(s.T, filepath.Join(jobs.Logs, "merge-"+jobs.Merge+".log")); !strings.Contains(log, "Wrote ") {
		s.Errorf("the merge job said: %s", log)
	}
	s.sameAsAlone(out)
}

func freePorts(t *testing.T, n int) (ports []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close() //nolint:errcheck // It only held the port.
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func (s sweeper) afterChanges() {
	reruns := func(change string, want float64) {
		within(s, "trials run after "+change, float64(s.run("alone").Ran), want, want)
	}
	reruns("no change", 0)
	s.simulate("ar1", "b.csv", 801, 2)
	reruns("a new bar in one of two files", crashTrials/2)
	writeText(s.T, filepath.Join(s.dir, "plan.toml"), strings.Replace(crashPlan, "0.1]", "0.2]", 1))
	reruns("another value for one of three", crashTrials/3)
}

// fiftySettings turns the prior off and allows shorts, so that trials differ and can chase noise.
const fiftySettings = `prices = ["prices.csv"]
from = 2005-05-02
fill = "close"
prior-years = 0
seeds = 2
steps = 300
hidden = [32]
[grid]
short = [false, true]
policy = ["cvar", "variance", "sharpe", "mean-cvar", "mean"]
rebalance = [1, 2, 5, 10, 21]
`

// The second half of 8,000 bars is tested, as in the checks for one asset.
// Each market has a sweep of its own, so none is helped by the allowance for the others.
func TestSweepTellsLuckFromAnEdge(t *testing.T) {
	s := newSweeper(t, fiftySettings)
	significant := func(kind string, markets int) (count float64) {
		for seed := 1; seed <= markets; seed++ {
			s.simulate(kind, "prices.csv", 8000, seed)
			c := s.run("out").Selections[0]
			t.Logf("%s %d: best of %d has Sharpe %.2f, deflated %.3f, overfitting %.2f, p %.4f", kind, seed, c.Candidates, c.Best.Sharpe, c.DeflatedSharpe, c.Overfitting, c.AdjustedP)
			if c.Significant {
				count++
			}
		}
		return count
	}
	within(t, "planted edges called significant, of 3", significant("ar1", 3), 3, 3)
	within(t, "random walks called significant, of 10", significant("random-walk", 10), 0, 2)
}

func TestSweepDeflatedSharpeMatchesTheReference(t *testing.T) {
	var file struct {
		Deflated struct{ Cases []map[string]any } `json:"deflated_sharpe"`
	}
	readReference(t, "metrics.json", &file)
	within(t, "cases", float64(len(file.Deflated.Cases)), 1, 100)
	for _, c := range file.Deflated.Cases {
		get := func(name string) float64 { return c[name].(float64) }
		record := stats.TrackRecord{Bars: int(get("n_bars")), Sharpe: get("sharpe_per_bar"), Skew: get("skew"), Kurtosis: get("kurtosis")}
		got := record.DeflatedSharpe(int(get("n_trials")), get("annual_variance_of_trial_sharpes")/get("bars_per_year"))
		matches(t, "deflated Sharpe ratio", got, get("dsr"), 1e-10)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
