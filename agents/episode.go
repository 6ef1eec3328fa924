package agents

import (
	"encoding/json"

	"github.com/drl-trade/drl-trade/agents/replay"
	"github.com/drl-trade/drl-trade/market/env"
)

// episode is the training episode in progress. An Env cannot be saved, so it
// keeps the seed and the actions that lead to the same state again.
type episode struct {
	player
	spec   env.Spec
	gamma  float32
	joiner *replay.NStep
	record episodeRecord
	// planned is the next action, and latest the last transition.
	planned env.Action
	latest  replay.Transition
}

type episodeRecord struct {
	Open     bool      `json:"open"`
	Seed     uint64    `json:"seed"`
	Actions  []int     `json:"actions"`
	Controls []float64 `json:"controls"`
	// Threshold is the one that static CVaR started from.
	Threshold float64 `json:"threshold"`
}

func (e *episode) open(seed uint64) {
	e.begin(seed)
	e.record = episodeRecord{Open: true, Seed: seed, Actions: e.record.Actions[:0], Controls: e.record.Controls[:0]}
}

func (e *episode) aim(threshold float64) {
	e.player.aim(threshold)
	e.record.Threshold = threshold
}

// step takes the planned action, and leaves its transition in latest.
func (e *episode) step() {
	action := e.planned
	e.record.Actions = append(e.record.Actions, action.Index)
	e.record.Controls = append(e.record.Controls, action.Controls...)
	t := &e.latest
	t.Observation = append(t.Observation[:0], e.observation...)
	t.Action, t.Controls = action.Index, t.Controls[:0]
	for _, control := range action.Controls {
		t.Controls = append(t.Controls, float32(control))
	}
	step := e.take(action)
	t.Next, t.Reward, t.Discount = e.observation, float32(step.Reward), e.gamma
	if step.Terminated {
		t.Discount = 0
	}
	e.record.Open = !step.Done()
}

func (e *episode) MarshalBinary() ([]byte, error) { return json.Marshal(e.record) }

// UnmarshalBinary plays the episode again. The replay already holds what that emits.
func (e *episode) UnmarshalBinary(data []byte) error {
	var saved episodeRecord
	if err := json.Unmarshal(data, &saved); err != nil || !saved.Open {
		return err
	}
	controls := len(e.spec.Low)
	if len(saved.Controls) != controls*len(saved.Actions) {
		return errSnapshot
	}
	e.open(saved.Seed)
	e.aim(saved.Threshold)
	for i, index := range saved.Actions {
		if !e.record.Open || index < 0 || index >= max(e.spec.Actions, 1) {
			return errSnapshot
		}
		e.planned = env.Action{Index: index, Controls: rowOf(saved.Controls, i, controls)}
		e.step()
		e.joiner.Push(e.latest, !e.record.Open, func(replay.Transition) {})
	}
	return nil
}
