package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market/env/bridge"
)

func newActCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "act MODEL",
		Short: "Give a control model's actions to another program",
		Long: `Read observations from standard input, as lines of JSON, and answer each with
the action of a model that train --env saved, under the rule that it keeps.`,
		Example: `  echo '{"op":"act","observation":[0,0,0.1,0]}' | drl-trade act cartpole.model`,
		Args:    needArgs(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runAct(cmd, args[0]) },
	}
}

func runAct(cmd *cobra.Command, path string) error {
	model, err := agents.LoadModel(path)
	if err != nil {
		return err
	}
	var job controlJob
	if json.Unmarshal(model.Metadata, &job) != nil || job.Env == "" {
		return fmt.Errorf("%s was not saved by train --env: for a model of prices, use signal", path)
	}
	rule, err := job.rule()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	var networks []*agents.Network
	for _, name := range slices.Sorted(maps.Keys(model.Networks)) {
		networks = append(networks, model.Networks[name])
	}
	agent, err := agents.NewAgent(networks, rule)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return bridge.ServeAgent(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), job.Env, agent)
}
