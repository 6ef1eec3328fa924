package agents

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/agents/explore"
	"github.com/drl-trade/drl-trade/agents/head"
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
	value checkedValue
	usage string
}

// options describes every setting but Agent, once for the flags and their checks.
func (s *Settings) options() []option {
	return append(s.learningOptions(), s.environmentOptions()...)
}

func (s *Settings) learningOptions() []option {
	return []option{
		{"steps", between(&s.Steps, 1, maxSteps), "length of training: updates on prices, actions in an environment"},
		{"hidden", listOf(&s.Hidden, 1, maxWidth, maxLayers), "widths of the hidden layers, such as 256,256"},
		{"batch", between(&s.Batch, 1, maxBatch), "rows in each update"},
		{"quantiles", between(&s.Quantiles, 1, head.MaxSize), "quantiles, expectiles or atoms of each action's return"},
		{"target", oneOf(&s.Target, TargetMean, TargetPolicy), "what picks the Bellman target's action: mean or policy"},
		{"head", oneOf(&s.Head, HeadScalar, HeadQuantile, HeadCategorical, HeadExpectile), "scalar, quantile, categorical or expectile"},
		{"levels", oneOf(&s.Levels, LevelsEven, LevelsTails), "spacing of quantiles and expectiles: even, or denser in the tails"},
		{"kappa", between(&s.Kappa, 0, maxValue), "Huber threshold; 0 gives the pinball loss, or a scalar head's squared error"},
		{"support-min", between(&s.SupportMin, -maxValue, maxValue), "lowest atom of a categorical return"},
		{"support-max", between(&s.SupportMax, -maxValue, maxValue), "highest atom of a categorical return"},
		{"outcome-quantiles", between(&s.OutcomeQuantiles, 1, head.MaxSize), "quantiles, expectiles or atoms of the next bar"},
		{"outcome-min", between(&s.OutcomeMin, -maxValue, maxValue), "lowest atom of a categorical next bar"},
		{"outcome-max", between(&s.OutcomeMax, -maxValue, maxValue), "highest atom of a categorical next bar"},
		{"gamma", between(&s.Gamma, 0, 1), "discount for each step"},
		{"double", toggle{&s.Double}, "pick the target's action by the trained network (double Q)"},
		{"dueling", toggle{&s.Dueling}, "learn a state's value apart from each action's advantage"},
		{"noise", between(&s.Noise, 0, 10), "starting noise of noisy layers; 0 for plain ones"},
		{"input-scale", listOf(&s.InputScale, -maxValue, maxValue, maxInputs), "factors for the first features of an observation"},
		{"target-every", between(&s.TargetEvery, 1, maxSteps), "updates between moves of the target network"},
		{"target-mix", between(&s.TargetMix, 1e-6, 1), "share of the way that the target network moves; 1 copies"},
		{"learning-rate", between(&s.LearningRate, 1e-9, 1), "AdamW's rate at the start"},
		{"final-rate", between(&s.FinalRate, 0, 1), "share of the learning rate left at the last step"},
		{"weight-decay", between(&s.WeightDecay, 0, 1e4), "AdamW's decay of weights"},
		{"adam-epsilon", between(&s.AdamEpsilon, 1e-12, 1), "AdamW's epsilon"},
		{"anchoring", between(&s.Anchoring, 0, 1e4), "pull of a portfolio toward risk-balanced weights; 0 for none"},
		{"clip-norm", between(&s.ClipNorm, 0, maxValue), "largest norm of a gradient; 0 for no limit"},
	}
}

func (s *Settings) environmentOptions() []option {
	return []option{
		{"actors", between(&s.Actors, 1, maxActors), "environments that ddpg and d4pg play in parallel"},
		{"train-every", between(&s.TrainEvery, 1, maxSteps), "actions between updates"},
		{"explore", oneOf(&s.Explore, explore.Names()...), "how to explore: " + strings.Join(explore.Names(), ", ")},
		{"explore-steps", between(&s.ExploreSteps, 0, maxSteps), "actions over which epsilon falls from 1"},
		{"epsilon-final", between(&s.EpsilonFinal, 0, 1), "epsilon once it has fallen"},
		{"warmup", between(&s.Warmup, 0, maxSteps), "actions before the first update, up to half of --steps"},
		{"replay", between(&s.Replay, 1, maxReplay), "transitions remembered"},
		{"priority", between(&s.Priority, 0, 1), "exponent of prioritised replay; 0 draws uniformly"},
		{"n-step", between(&s.NStep, 1, 100), "rewards summed before the target network takes over"},
		{"planning", between(&s.Planning, 0, 100), "updates on imagined transitions after each real one"},
		{"eval-every", between(&s.EvalEvery, 1, maxSteps), "actions between evaluations"},
		{"eval-episodes", between(&s.EvalEpisodes, 1, 10_000), "episodes in an evaluation"},
		{"stop-early", toggle{&s.StopEarly}, "stop once an evaluation reaches --goal"},
		{"goal", between(&s.Goal, -maxValue, maxValue), "mean return at which --stop-early stops"},
	}
}

// EnvironmentFlags names the settings that mean nothing on a market.
func EnvironmentFlags() []string {
	var names []string
	for _, o := range new(Settings).environmentOptions() {
		names = append(names, o.name)
	}
	return names
}

// Bind makes a flag of every setting but Agent, which picks the [Preset] that flags then change.
func (s *Settings) Bind(flags *pflag.FlagSet) {
	for _, o := range s.options() {
		flag := flags.VarPF(o.value, o.name, "", o.usage)
		if _, ok := o.value.(toggle); ok {
			flag.NoOptDefVal = "true"
		}
	}
}

// Override takes from flags the settings that were given there, and keeps the rest.
// It lets a command bind any Settings, and choose its preset after parsing.
func (s *Settings) Override(flags *pflag.FlagSet) error {
	for _, o := range s.options() {
		if !flags.Changed(o.name) {
			continue
		}
		if err := o.value.Set(flags.Lookup(o.name).Value.String()); err != nil {
			return fmt.Errorf("--%s: %w", o.name, err)
		}
	}
	return nil
}

// Validate names the flag of the first setting that is senseless or past its limit.
func (s Settings) Validate() error {
	if err := oneOf(&s.Agent, AgentNames()...).check(); err != nil {
		return fmt.Errorf("--agent %w", err)
	}
	for _, o := range s.options() {
		if err := o.value.check(); err != nil {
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
