package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
)

func newInspectCommand() *cobra.Command {
	var files study.Files
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Show how price files were read, or what a model file holds",
		Example: `  drl-trade inspect spy.csv
  drl-trade inspect prices.csv --date-format dmy
  drl-trade inspect spy.model`,
		Args: needArgs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if slices.ContainsFunc(paths, meantAsModel) {
				return inspectModel(cmd, paths)
			}
			files.Stdin = cmd.InOrStdin()
			prices, err := data.Load(paths, files.Options)
			if err != nil {
				return err
			}
			return inspectPrices(cmd.OutOrStdout(), prices, wantsJSON(cmd))
		},
	}
	addFlags(cmd, "Price files", files.PriceFlags())
	return cmd
}

// meantAsModel goes by the name too, so that a model whose start is damaged is called that.
func meantAsModel(path string) bool {
	return isModelFile(path) || slices.Contains([]string{".model", ".safetensors"}, filepath.Ext(path))
}

func inspectModel(cmd *cobra.Command, paths []string) error {
	if len(paths) > 1 {
		return usagef("inspect takes price files, or one model")
	}
	file, err := agents.LoadModel(paths[0])
	if err != nil {
		return err
	}
	model, err := study.ModelOf(file)
	if errors.Is(err, study.ErrNotForTrading) {
		return describeControlModel(cmd, paths[0], file)
	} else if err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	}
	return describeTradingModel(cmd, paths[0], model, nil)
}
