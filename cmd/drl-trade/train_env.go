package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/backtest/inputs"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/cmd/drl-trade/internal/progress"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env"
	"github.com/drl-trade/drl-trade/risk"
)

func (o *trainOptions) runEnv(cmd *cobra.Command) error {
	job, task, err := o.controlTask(cmd)
	if err != nil {
		return err
	}
	if o.model != "" {
		if task.Checkpoints, err = o.checkpoints(map[string]any{"job": job, "agent": task.Settings.Agent}); err != nil {
			return err
		}
	}
	cores, err := task.Cores()
	if err != nil {
		return usagef("%v", err)
	}
	if cores < task.Seeds {
		runtime.GOMAXPROCS(cores) // A seed trains on each.
	}
	bar := progress.New(cmd.ErrOrStderr(), "Training")
	task.Observe = summingSeeds(task.Seeds, bar.Set)
	solution, err := agents.Solve(cmd.Context(), task)
	bar.Close()
	record := controlRecord{controlJob: job, Steps: solution.Steps, Updates: solution.Updates}
	if err != nil {
		o.rescue(cmd, record, solution.Networks)
		return o.stopped(cmd, task.Checkpoints, err)
	}
	record.MeanReturn = &solution.MeanReturn
	if o.model != "" {
		if err := saveControlModel(o.model, record, solution.Networks); err != nil {
			return err
		}
		if err := task.Checkpoints.Remove(); err != nil {
			return err
		}
	}
	return o.printSolution(cmd, record, solution)
}

// controlTask reads the flags. Whatever is wrong with them is bad usage.
func (o *trainOptions) controlTask(cmd *cobra.Command) (job controlJob, task agents.Task, err error) {
	world, err := classic.New(o.env)
	if err != nil {
		return job, task, usagef("%v", err)
	}
	if job, err = o.controlJob(cmd); err != nil {
		return job, task, err
	}
	task = agents.Task{Seed: job.Seed, Seeds: job.Seeds, NewEnv: func() env.Env {
		another, _ := classic.New(job.Env) // The name is known by now.
		return another
	}}
	if task.Settings, err = o.controlSettings(job.Env, world.Spec()); err != nil {
		return job, task, err
	}
	if job.Policy != "mean" && task.Settings.Head == agents.HeadScalar {
		return job, task, usagef("--policy %s needs a distribution, and a scalar head learns only a mean: leave out --agent", job.Policy)
	}
	if task.Rule, err = o.settings.Rule(job.Policy); err != nil {
		return job, task, err
	}
	if err := task.Validate(); err != nil {
		return job, task, usagef("%v", err)
	}
	return job, task, nil
}

func (o *trainOptions) controlJob(cmd *cobra.Command) (controlJob, error) {
	s := o.settings
	job := controlJob{Env: strings.ToLower(o.env), Policy: "mean", Alpha: s.Alpha, CVaRLimit: s.CVaRLimit, Lambda: s.Lambda, Seed: s.Seed, Seeds: 1}
	if name := priceFlagGiven(cmd); name != "" {
		return job, usagef("--%s is for prices, and means nothing with --env", name)
	}
	if len(s.Policies) > 1 {
		return job, usagef("--env acts by one --policy, not %d", len(s.Policies))
	}
	if len(s.Policies) == 1 {
		job.Policy = s.Policies[0]
	}
	if cmd.Flags().Changed("seeds") {
		job.Seeds = s.Seeds
	}
	if job.Policy == "static-cvar" && s.Alpha == 1 {
		s.Alpha = study.DefaultSettings().Alpha // This rule may take every outcome as its tail.
	}
	return job, s.Validate()
}

// priceFlagGiven names a flag that was set and applies only to prices, if there is one.
func priceFlagGiven(cmd *cobra.Command) (name string) {
	shared := []string{"agent", "policy", "cvar-limit", "alpha", "lambda", "seed", "seeds"}
	learnerOnPrices := []string{"anchoring", "outcome-quantiles", "outcome-min", "outcome-max"}
	prices, learner := new(study.Settings).Flags(), new(study.Settings).LearnerFlags()
	prices.AddFlagSet(new(inputs.Files).Flags())
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		ofStudies := prices.Lookup(flag.Name) != nil && learner.Lookup(flag.Name) == nil
		if ofStudies && !slices.Contains(shared, flag.Name) || slices.Contains(learnerOnPrices, flag.Name) {
			name = flag.Name
		}
	})
	return name
}

func (o *trainOptions) controlSettings(task string, spec env.Spec) (agents.Settings, error) {
	agent := "qrdqn"
	if spec.Continuous() {
		agent = "d4pg"
	}
	preset, err := agents.Preset(cmp.Or(o.settings.Agent, agent), task)
	if err != nil {
		return preset, usagef("%v", err)
	}
	// Whoever names a number of steps gets them all, unless they name a goal too.
	if _, given := o.settings.Tuning["steps"]; given {
		preset.StopEarly = false
	}
	if _, given := o.settings.Tuning["goal"]; given {
		preset.StopEarly = true
	}
	if preset, err = o.settings.Tuning.Apply(preset); err != nil {
		return preset, usagef("%v", err)
	}
	return preset, nil
}

// summingSeeds reports the steps of all seeds as one count.
func summingSeeds(seeds int, report func(done, total int)) func(agents.Progress) {
	var mutex sync.Mutex
	steps, done := map[uint64]int{}, 0
	return func(p agents.Progress) {
		mutex.Lock()
		defer mutex.Unlock()
		done += p.Step - steps[p.Seed]
		steps[p.Seed] = p.Step
		report(done, seeds*p.Steps)
	}
}

// rescue saves the best networks of a run that was cut short, though never over an earlier model.
func (o *trainOptions) rescue(cmd *cobra.Command, record controlRecord, networks []*agents.Network) {
	if _, err := os.Stat(o.model); o.model == "" || len(networks) == 0 || !errors.Is(err, fs.ErrNotExist) {
		return
	}
	if saveControlModel(o.model, record, networks) == nil { // If not, the run's own error is the one to show.
		note(cmd, "The best network so far is in %s.", o.model)
	}
}

func (o *trainOptions) printSolution(cmd *cobra.Command, record controlRecord, solution agents.Solution) error {
	learner, returns, out := solution.Networks[0].Settings(), risk.Empirical(solution.Returns), cmd.OutOrStdout()
	if wantsJSON(cmd) {
		return show.JSON(out, struct {
			controlRecord
			Seconds float64         `json:"seconds"`
			Agent   string          `json:"agent"`
			Learner agents.Settings `json:"learner"`
			Returns []float64       `json:"returns"`
		}{record, solution.Seconds, learner.Agent, learner, solution.Returns})
	}
	show.Fact(out, "Task", "%s, by %s under the %s rule", record.Env, learner.Agent, record.Policy)
	show.Fact(out, "Return", "%.2f on average over %d fresh episodes, from %.2f to %.2f",
		solution.MeanReturn, len(solution.Returns), returns.Quantile(0), returns.Quantile(1))
	if record.Policy != "mean" {
		show.Fact(out, "Tail", "%.2f on average over the worst %s of them", 0-returns.CVaR(record.Alpha), show.Exact(record.Alpha))
	}
	training := fmt.Sprintf("%s steps and %s updates in %.1f s", show.Count(record.Steps), show.Count(record.Updates), solution.Seconds)
	if record.Seeds > 1 {
		training += fmt.Sprintf(", summed over %d networks", record.Seeds)
	}
	if record.Steps < record.Seeds*learner.Steps {
		training += fmt.Sprintf("; it stopped on scoring %g", learner.Goal)
	}
	show.Fact(out, "Training", "%s", training)
	if o.model != "" {
		show.Fact(out, "Model", "%s", o.model)
	}
	return nil
}
