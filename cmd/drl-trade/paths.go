package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/internal/safefile"
	"github.com/drl-trade/drl-trade/internal/show"
)

// A destination is the file or folder that a command writes to, if any.
type destination struct {
	path  string
	force bool
}

// addOutFlags gives a command --out and --force.
func (d *destination) addOutFlags(cmd *cobra.Command, usual, usage string) {
	cmd.Flags().StringVar(&d.path, "out", usual, usage)
	d.addForceFlag(cmd)
}

func (d *destination) addForceFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&d.force, "force", false, "replace files that drl-trade did not write")
}

// check refuses, before any work, a place that cannot take the outputs, or where they would
// replace an input or a file of the user's own. An output without a name goes to the path itself.
func (d destination) check(inputs []string, outputs ...safefile.Output) error {
	if d.path == "" {
		return nil
	}
	var foreign []string
	for _, output := range outputs {
		path := filepath.Join(d.path, output.Name)
		if input, found := safefile.Endangered(path, inputs); found {
			return usagef("that would overwrite %s, which is an input: choose another place", input)
		}
		if err := safefile.Writable(path); err != nil {
			return err
		}
		if !d.force && output.Foreign(path) {
			foreign = append(foreign, path)
		}
	}
	if len(foreign) > 0 {
		return usagef("that would overwrite %s, which is not an earlier result of drl-trade: choose another place, or give --force", show.List(foreign))
	}
	return nil
}

// inputs lists the files that a study of some prices reads.
func (o *studyOptions) inputs(prices []string) []string {
	files := o.files
	files.Prices = prices
	return append(files.Paths(), o.config)
}

// checkFolder fails if a journal could not be kept in a folder.
func checkFolder(folder string) error {
	return safefile.Writable(filepath.Join(folder, "journal.jsonl"))
}
