package agents

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/agents/explore"
	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
)

// Limits on the settings.
const (
	maxSteps  = 1_000_000_000
	maxLayers = 8
	maxWidth  = 4096
	maxBatch  = 8192
	maxReplay = 2_000_000
	maxActors = 64
	maxValue  = 1e9
)

// option is a setting as users meet it.
type option struct {
	name  string
	value flagvalue.Checked
	usage string
}

// options describes every setting but Agent, once for the flags and their checks.
func (s *Settings) options() []option {
	return append(s.learningOptions(), s.environmentOptions()...)
}

func (s *Settings) learningOptions() []option {
	return []option{
		{"steps", flagvalue.Between(&s.Steps, 1, maxSteps), "length of training: updates on prices, actions in an environment"},
		{"hidden", flagvalue.ListBetween(&s.Hidden, 1, maxWidth, maxLayers), "widths of the hidden layers, such as 256,256"},
		{"batch", flagvalue.Between(&s.Batch, 1, maxBatch), "rows in each update"},
		{"quantiles", flagvalue.Between(&s.Quantiles, 1, head.MaxSize), "quantiles, expectiles or atoms of each action's return"},
		{"target", flagvalue.OneOf(&s.Target, TargetMean, TargetPolicy), "what picks the Bellman target's action: mean or policy"},
		{"head", flagvalue.OneOf(&s.Head, HeadScalar, HeadQuantile, HeadImplicit, HeadCategorical, HeadExpectile), "scalar, quantile, implicit, categorical or expectile"},
		{"levels", flagvalue.OneOf(&s.Levels, LevelsEven, LevelsTails), "spacing of quantiles and expectiles: even, or denser in the tails"},
		{"kappa", flagvalue.Between(&s.Kappa, 0, maxValue), "Huber threshold; 0 gives the pinball loss, or a scalar head's squared error"},
		{"support-min", flagvalue.Between(&s.SupportMin, -maxValue, maxValue), "lowest atom of a categorical return"},
		{"support-max", flagvalue.Between(&s.SupportMax, -maxValue, maxValue), "highest atom of a categorical return"},
		{"outcome-quantiles", flagvalue.Between(&s.OutcomeQuantiles, 1, head.MaxSize), "quantiles, expectiles or atoms of the next bar"},
		{"outcome-min", flagvalue.Between(&s.OutcomeMin, -maxValue, maxValue), "lowest atom of a categorical next bar"},
		{"outcome-max", flagvalue.Between(&s.OutcomeMax, -maxValue, maxValue), "highest atom of a categorical next bar"},
		{"gamma", flagvalue.Between(&s.Gamma, 0, 1), "discount for each step"},
		{"double", flagvalue.Bool(&s.Double), "pick the target's action by the trained network (double Q)"},
		{"dueling", flagvalue.Bool(&s.Dueling), "learn a state's value apart from each action's advantage"},
		{"noise", flagvalue.Between(&s.Noise, 0, 10), "starting noise of noisy layers; 0 for plain ones"},
		{"input-scale", flagvalue.ListBetween(&s.InputScale, -maxValue, maxValue, maxInputs), "factors for the first features of an observation"},
		{"target-every", flagvalue.Between(&s.TargetEvery, 1, maxSteps), "updates between moves of the target network"},
		{"target-mix", flagvalue.Between(&s.TargetMix, 1e-6, 1), "share of the way that the target network moves; 1 copies"},
		{"learning-rate", flagvalue.Between(&s.LearningRate, 1e-9, 1), "AdamW's rate at the start"},
		{"final-rate", flagvalue.Between(&s.FinalRate, 0, 1), "share of the learning rate left at the last step"},
		{"weight-decay", flagvalue.Between(&s.WeightDecay, 0, 1e4), "AdamW's decay of weights"},
		{"adam-epsilon", flagvalue.Between(&s.AdamEpsilon, 1e-12, 1), "AdamW's epsilon"},
		{"anchoring", flagvalue.Between(&s.Anchoring, 0, 1e4), "pull of a portfolio toward risk-balanced weights; 0 for none"},
		{"clip-norm", flagvalue.Between(&s.ClipNorm, 0, maxValue), "largest norm of a gradient; 0 for no limit"},
	}
}

func (s *Settings) environmentOptions() []option {
	return []option{
		{"actors", flagvalue.Between(&s.Actors, 1, maxActors), "environments that ddpg and d4pg play in parallel"},
		{"train-every", flagvalue.Between(&s.TrainEvery, 1, maxSteps), "actions between updates"},
		{"explore", flagvalue.OneOf(&s.Explore, explore.Names()...), "how to explore: " + strings.Join(explore.Names(), ", ")},
		{"explore-steps", flagvalue.Between(&s.ExploreSteps, 0, maxSteps), "actions over which epsilon falls from 1"},
		{"epsilon-final", flagvalue.Between(&s.EpsilonFinal, 0, 1), "epsilon once it has fallen"},
		{"warmup", flagvalue.Between(&s.Warmup, 0, maxSteps), "actions before the first update, up to half of --steps"},
		{"replay", flagvalue.Between(&s.Replay, 1, maxReplay), "transitions remembered"},
		{"priority", flagvalue.Between(&s.Priority, 0, 1), "exponent of prioritised replay; 0 draws uniformly"},
		{"n-step", flagvalue.Between(&s.NStep, 1, 100), "rewards summed before the target network takes over"},
		{"planning", flagvalue.Between(&s.Planning, 0, 100), "updates on imagined transitions after each real one"},
		{"eval-every", flagvalue.Between(&s.EvalEvery, 1, maxSteps), "actions between evaluations"},
		{"eval-episodes", flagvalue.Between(&s.EvalEpisodes, 1, 10_000), "episodes in an evaluation"},
		{"stop-early", flagvalue.Bool(&s.StopEarly), "stop once an evaluation reaches --goal"},
		{"goal", flagvalue.Between(&s.Goal, -maxValue, maxValue), "mean return at which --stop-early stops"},
	}
}

// Bind makes a flag of every setting but Agent, which picks the [Preset] that flags then change.
func (s *Settings) Bind(flags *pflag.FlagSet) {
	for _, o := range s.options() {
		o.bind(flags, o.value)
	}
}

func (o option) bind(flags *pflag.FlagSet, value pflag.Value) {
	if flag := flags.VarPF(value, o.name, "", o.usage); value.Type() == "bool" {
		flag.NoOptDefVal = "true"
	}
}

// Validate names the flag of the first setting that is senseless or past its limit.
func (s Settings) Validate() error {
	if err := flagvalue.OneOf(&s.Agent, AgentNames()...).Check(); err != nil {
		return fmt.Errorf("--agent %w", err)
	}
	for _, o := range s.options() {
		if err := o.value.Check(); err != nil {
			return fmt.Errorf("--%s %w", o.name, err)
		}
	}
	categorical := s.Head == HeadCategorical
	switch {
	case len(s.Hidden) == 0:
		return errors.New("--hidden needs at least one width")
	case s.LearningRate*s.WeightDecay >= 1:
		return errors.New("--learning-rate times --weight-decay must be below 1, or each update wipes the weights")
	case s.Explore == "quota" && s.Head == HeadScalar:
		return errors.New("--explore quota acts on quantiles, which a scalar head lacks: try --agent qrdqn")
	case categorical && min(s.Quantiles, s.OutcomeQuantiles) < 2:
		return errors.New("--quantiles and --outcome-quantiles must be 2 or more for a categorical head")
	case categorical && float32(s.SupportMin) >= float32(s.SupportMax):
		return errors.New("--support-min must be below --support-max")
	case categorical && float32(s.OutcomeMin) >= float32(s.OutcomeMax):
		return errors.New("--outcome-min must be below --outcome-max")
	}
	return nil
}

// Diff gives the flag of the first setting that is not as in other, and its value in s, or no name.
func (s Settings) Diff(other Settings) (name, value string) {
	others := other.options()
	for i, o := range s.options() {
		if value := o.value.String(); value != others[i].value.String() {
			return o.name, value
		}
	}
	return "", ""
}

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
