package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/backtest/inputs"
	"github.com/drl-trade/drl-trade/backtest/study"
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
	cmd.Flags().StringVar(&o.config, "config", "", "TOML `file` of settings, named as these flags are; flags override it")
	addFlags(cmd, "Rule", o.settings.RuleFlags())
	addFlags(cmd, "Account", o.settings.AccountFlags())
	addFlags(cmd, "Price files", o.files.PriceFlags())
	addFlags(cmd, "Your own features", o.files.FeatureFlags())
	return o
}

func (o *studyOptions) addTrainingFlags(cmd *cobra.Command) {
	addFlags(cmd, "Training", o.settings.TrainingFlags())
	addFlags(cmd, "Learner (defaults depend on the agent and the task)", o.settings.LearnerFlags())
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
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if err := flagvalue.Check(known, name); err != nil {
			return usagef("%s: %v", o.config, err)
		}
		if flag := cmd.Flags().Lookup(name); flag == nil || flag.Changed {
			continue
		}
		text, err := flagvalue.Text(table[name])
		if err == nil {
			err = cmd.Flags().Set(name, text)
		}
		if err != nil {
			return usagef("%s: %v", o.config, err)
		}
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
	inputs, err := o.files.Load(model)
	return study.Study{Inputs: inputs, Settings: settings}, err
}

// announcing prints the line about the prices when training starts, so that a
// refusal before then stands alone, and passes progress on to the bar.
func announcing(cmd *cobra.Command, s study.Study, bar func(done, total int)) func(done, total int) {
	return func(done, total int) {
		if done == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), s.Inputs.Prices.Summary())
		}
		bar(done, total)
	}
}
