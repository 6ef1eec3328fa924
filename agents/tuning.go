package agents

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Tuning holds the settings that were given, to lay over a [Preset] once the agent is
// known. It keeps each under its flag's name and as it was written, as model files do.
type Tuning map[string]string

// Has reports whether the setting of that name was given.
func (t Tuning) Has(name string) bool {
	_, given := t[name]
	return given
}

// Apply returns s with the settings that were given, if the result is valid.
func (t Tuning) Apply(s Settings) (Settings, error) {
	options := s.options()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		i := slices.IndexFunc(options, func(o option) bool { return o.name == name })
		if i < 0 {
			return s, fmt.Errorf("--%s is not a setting of the learner", name)
		}
		if err := options[i].value.Set(t[name]); err != nil {
			return s, fmt.Errorf("--%s %s: %w", name, t[name], err)
		}
	}
	return s, s.Validate()
}

// EnvironmentOnly names the settings given that mean nothing on a market.
func (t Tuning) EnvironmentOnly() (names []string) {
	for _, o := range new(Settings).environmentOptions() {
		if t.Has(o.name) && o.name != "planning" {
			names = append(names, o.name)
		}
	}
	return names
}

// Bind makes the flags of [Settings.Bind], which record in t what they are given.
func (t *Tuning) Bind(flags *pflag.FlagSet) {
	for _, o := range new(Settings).options() {
		o.bind(flags, tuningFlag{o.value, o.name, t})
	}
}

type tuningFlag struct {
	pflag.Value
	name   string
	tuning *Tuning
}

func (f tuningFlag) String() string { return (*f.tuning)[f.name] }

func (f tuningFlag) Set(text string) error {
	// Copies share the map, so it is replaced rather than changed.
	tuning := Tuning{}
	maps.Copy(tuning, *f.tuning)
	tuning[f.name] = strings.ToLower(text)
	*f.tuning = tuning
	return f.Value.Set(text)
}
