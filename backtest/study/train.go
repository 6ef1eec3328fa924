package study

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/drl-trade/drl-trade/agents"
)

// Train fits a model to all the bars, with its controls beside it.
func (s Study) Train(ctx context.Context) (*Model, error) {
	if err := s.validateForTraining(); err != nil {
		return nil, err
	}
	s.Settings = s.Settings.resolved(s.Inputs.Prices)
	models, err := s.trainBefore(ctx, s.Inputs.Prices.BarsPerYear(), s.Inputs.Prices.Len())
	if err != nil {
		return nil, err
	}
	return models[0], nil
}

func (s Study) validateForTraining() error {
	if err := s.Settings.Validate(); err != nil {
		return err
	}
	if s.Inputs.Targets != nil && slices.ContainsFunc(s.Settings.Policies, func(policy string) bool { return policy != "cvar" }) {
		return usagef("--targets are sized by --cvar-limit alone: leave out --policy")
	}
	if err := s.Inputs.validateForTraining(); err != nil {
		return err
	}
	return s.validateAgent()
}

// validateAgent refuses what the agent named cannot do. Its rival shares its tuning, so a lineup cannot tell.
func (s Study) validateAgent() error {
	agent, assets := s.Settings.Agent, len(s.Inputs.Prices.Assets)
	if agent == "" {
		return nil
	}
	method := methodOf(agent)
	if method == (single{}) && assets > 1 {
		return usagef("%s trades one asset and there are %d: choose one with --asset, or give --agent d4pg", agent, assets)
	}
	if head, given := s.Settings.Tuning["head"]; given && head != agents.HeadScalar && agent == method.greedyAgent() {
		return usagef("on prices %s learns means alone: leave out --head, or choose another --agent", agent)
	}
	return nil
}

// trainBefore fits a model to the bars before each end, on as many cores as memory allows.
func (s Study) trainBefore(ctx context.Context, barsPerYear float64, ends ...int) ([]*Model, error) {
	lineup, err := s.Settings.lineup(len(s.Inputs.Features) > 0)
	if err == nil {
		lineup, err = s.Inputs.ownLineup(lineup)
	}
	if err != nil {
		return nil, err
	}
	cores, err := s.coresFor(lineup, ends)
	if err != nil {
		return nil, err
	}
	specs := teams(lineup)
	school := &school{Study: s, cores: semaphore.NewWeighted(int64(cores)), total: len(ends) * len(specs) * s.Settings.Seeds}
	school.count(0)

	models := make([]*Model, len(ends))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores + 1) // Few enough that the lessons of a long file are not all in memory at once.
	for i, end := range ends {
		past := s.Inputs.before(end)
		models[i] = newModel(s.Settings, past, barsPerYear, len(specs))
		for j, spec := range specs {
			group.Go(func() (err error) {
				models[i].teams[j], err = school.trainTeam(ctx, spec, s.Settings.course(spec, past, barsPerYear))
				return err
			})
		}
	}
	return models, group.Wait()
}

func (s Settings) course(spec teamSpec, past Inputs, barsPerYear float64) course {
	if past.Targets = nil; spec.blind {
		past.Features, past.FeatureLag = nil, 0
	}
	return course{past: past, first: s.firstTrainingBar(past.Prices.Len()), syllabus: syllabus{
		Learner: spec.learner, Rule: spec.trainedRule, Terms: s.Terms, BarsPerYear: barsPerYear,
		PriorSharpe: s.PriorSharpe, PriorYears: s.PriorYears, Seed: s.Seed, Members: s.Seeds,
	}}
}

func (s Settings) firstTrainingBar(bars int) int {
	if s.TrainWindow == 0 {
		return 0
	}
	return max(0, bars-s.TrainWindow)
}

// school trains the teams of one study on a shared pool of cores.
type school struct {
	Study
	cores *semaphore.Weighted

	mutex       sync.Mutex
	done, total int
}

func (s *school) count(networks int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.done += networks; s.Progress != nil {
		s.Progress(s.done, s.total)
	}
}

func (s *school) trainTeam(ctx context.Context, spec teamSpec, c course) (team, error) {
	if err := ctx.Err(); err != nil {
		return team{}, err
	}
	lesson, err := methodOf(c.Learner.Agent).prepare(c)
	if err != nil {
		return team{}, err
	}
	networks, shared, err := s.Cache.networks(c, func() ([]*agents.Network, error) { return s.trainMembers(ctx, spec.name, c, lesson) })
	if err != nil {
		return team{}, fmt.Errorf("training %s: %w", spec.name, err)
	}
	if shared {
		s.count(c.Members)
	}
	state, err := json.Marshal(lesson.settle(networks, s.Settings.Alpha))
	return team{Name: spec.name, State: state, networks: networks}, err
}

func (s *school) trainMembers(ctx context.Context, name string, c course, lesson lesson) ([]*agents.Network, error) {
	networks := make([]*agents.Network, c.Members)
	group, ctx := errgroup.WithContext(ctx)
	for member := range networks {
		group.Go(func() (err error) {
			if err := s.cores.Acquire(ctx, 1); err != nil {
				return err
			}
			defer s.cores.Release(1)
			training := lesson.training(member)
			training.Seed, training.Checkpoints, training.Name = c.Seed+uint64(member), s.Checkpoints, memberName(name, member)
			networks[member], err = agents.Train(ctx, training)
			s.count(1)
			return err
		})
	}
	return networks, group.Wait()
}

func memberName(team string, member int) string { return fmt.Sprintf("%s/%d", team, member) }
