package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/cmd/drl-trade/internal/inspection"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/risk"
)

// controlJob is what a control task's networks do not say of themselves.
type controlJob struct {
	Env       string   `json:"env"`
	Policy    string   `json:"policy"`
	Alpha     float64  `json:"alpha"`
	CVaRLimit float64  `json:"cvar_limit"`
	Lambda    *float64 `json:"lambda"`
	Seed      uint64   `json:"seed"`
	Seeds     int      `json:"seeds"`
}

func (j controlJob) rule() (risk.Rule, error) {
	return risk.NamedRule(j.Policy, risk.Params{Alpha: j.Alpha, Limit: j.CVaRLimit, Lambda: j.Lambda})
}

// controlRecord is a control model's metadata. It holds no timing, so that a seed gives the same bytes.
type controlRecord struct {
	controlJob
	// MeanReturn is nil where training was cut short.
	MeanReturn *float64 `json:"mean_return"`
	Steps      int      `json:"steps"`
	Updates    int      `json:"updates"`
}

func saveControlModel(path string, record controlRecord, networks []*agents.Network) error {
	metadata, err := json.Marshal(record)
	if err != nil {
		return err
	}
	model := agents.Model{Networks: map[string]*agents.Network{}, Metadata: metadata}
	for i, network := range networks {
		model.Networks[fmt.Sprintf("%s/%d", network.Settings().Agent, i)] = network
	}
	return model.Save(path)
}

func describeControlModel(cmd *cobra.Command, path string, model agents.Model) error {
	names, out := slices.Sorted(maps.Keys(model.Networks)), cmd.OutOrStdout()
	if len(names) == 0 {
		return fmt.Errorf("%s holds no network", path)
	}
	learner := model.Networks[names[0]].Settings()
	if wantsJSON(cmd) {
		return show.JSON(out, map[string]any{"model": path, "agent": learner.Agent, "networks": names, "learner": learner, "metadata": model.Metadata})
	}
	show.Fact(out, "Model", "%s", path)
	show.Fact(out, "Networks", "%d of %s, with %s", len(names), learner.Agent, inspection.Learner(learner))
	var record controlRecord
	if json.Unmarshal(model.Metadata, &record) != nil || record.Env == "" {
		return nil // A Go program saved it, with metadata of its own.
	}
	show.Fact(out, "Task", "%s, under the %s rule, from seed %d", record.Env, record.Policy, record.Seed)
	if record.MeanReturn == nil {
		show.Fact(out, "Return", "not scored: training was cut short after %s steps", show.Count(record.Steps))
	} else {
		show.Fact(out, "Return", "%.2f on average over %d episodes, after %s steps", *record.MeanReturn, agents.ScoringEpisodes, show.Count(record.Steps))
	}
	return nil
}
