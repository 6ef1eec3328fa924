// Package classic holds the tasks on which learners are checked: four control
// tasks that match Gymnasium step for step, and MDPs small enough to solve
// exactly. Of ours it imports only market/env.
package classic

import (
	"fmt"
	"strings"

	"github.com/drl-trade/drl-trade/market/env"
)

var catalogue = []struct {
	name string
	make func() env.Env
}{
	{"cartpole", CartPole},
	{"acrobot", Acrobot},
	{"mountaincar", MountainCar},
	{"pendulum", Pendulum},
	{"gamble", Gamble().Env},
	{"chain", Chain().Env},
	{"comeback", Comeback().Env},
}

// Names lists what [New] knows.
func Names() []string {
	names := make([]string, len(catalogue))
	for i, entry := range catalogue {
		names[i] = entry.name
	}
	return names
}

// New returns the task of that name, in any case.
func New(name string) (env.Env, error) {
	for _, entry := range catalogue {
		if strings.EqualFold(entry.name, name) {
			return entry.make(), nil
		}
	}
	return nil, fmt.Errorf("unknown environment %q: choose from %s", name, strings.Join(Names(), ", "))
}
