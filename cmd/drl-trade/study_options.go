package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/backtest/inputs"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/cmd/drl-trade/internal/progress"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
)

// studyOptions are what the commands that work on prices have in common.
type studyOptions struct {
	settings study.Settings
	files    inputs.Files
	config   string
	model    string
}

func newStudyOptions(cmd *cobra.Command, modelHelp string) *studyOptions {
	o := &studyOptions{settings: study.DefaultSettings()}
	cmd.Flags().StringVar(&o.model, "model", "", modelHelp)
	cmd.Flags().StringVar(&o.config, "config", "", "TOML `file` of these flags; those typed override it")
	addTopic(cmd, "rule", "Rule", o.settings.RuleFlags())
	addTopic(cmd, "account", "Account", o.settings.AccountFlags())
	addTopic(cmd, "files", "Price files", o.files.PriceFlags())
	addTopic(cmd, "own", "Your own features", o.files.FeatureFlags())
	return o
}

// addTrainingFlags leaves to the command the flags that only control tasks take.
func (o *studyOptions) addTrainingFlags(cmd *cobra.Command) (control *pflag.FlagSet) {
	learner, control := flagvalue.NewSet(), flagvalue.NewSet()
	o.settings.LearnerFlags().VisitAll(func(flag *pflag.Flag) {
		if len(agents.Tuning{flag.Name: ""}.EnvironmentOnly()) > 0 {
			control.AddFlag(flag)
		} else {
			learner.AddFlag(flag)
		}
	})
	addTopic(cmd, "training", "Training", o.settings.TrainingFlags())
	addTopic(cmd, "learner", "Learner (defaults depend on the agent and the task)", learner)
	return control
}

// readConfig sets the flags that the command line left alone. One file can
// serve every command, so a setting that only others have is passed over.
func (o *studyOptions) readConfig(cmd *cobra.Command) error {
	if o.config == "" {
		return nil
	}
	table, err := flagvalue.ReadTOML(o.config)
	if err != nil {
		return err
	}
	known := flagvalue.NewSet()
	for _, command := range cmd.Root().Commands() {
		if command.Flags().Lookup("config") != nil {
			known.AddFlagSet(command.Flags())
		}
	}
	if err := flagvalue.Fill(cmd.Flags(), known, table); err != nil {
		return usagef("%s: %v", o.config, err)
	}
	return nil
}

// open reads the prices. Given a model, its settings become the defaults.
func (o *studyOptions) open(cmd *cobra.Command, paths []string, model *study.Model) (_ study.Study, err error) {
	settings := o.settings
	if model != nil {
		if settings, err = model.Settings.Overridden(cmd.Flags()); err != nil {
			return study.Study{}, err
		}
	}
	if err := settings.Validate(); err != nil {
		return study.Study{}, err
	}
	o.files.Prices, o.files.Stdin = paths, cmd.InOrStdin()
	o.files.CashRates = o.settings.Terms.CashRateFile // Never the model's, which is a name and no more.
	inputs, err := o.files.Load(model)
	return study.Study{Inputs: inputs, Settings: settings}, err
}

// showProgress gives a study a progress bar. The line about the prices waits until
// training starts, so that a refusal before then stands alone.
func showProgress(cmd *cobra.Command, s *study.Study) (closeBar func()) {
	bar := progress.New(cmd.ErrOrStderr(), "Training")
	s.Progress = func(done, total int) {
		if done == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), s.Inputs.Prices.Summary())
		}
		bar.Set(done, total)
	}
	return bar.Close
}

// inputs lists the files that a study of some prices reads.
func (o *studyOptions) inputs(prices []string) []string {
	files := o.files
	files.Prices, files.CashRates = prices, o.settings.Terms.CashRateFile
	return append(files.Paths(), o.config)
}
