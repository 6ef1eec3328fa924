package study

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"sort"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market"
)

const (
	gibibyte = 1 << 30
	// usualMemory is the most that a job may take, unless GOMEMLIMIT says otherwise.
	usualMemory = 6 * gibibyte
	// slack is the heap's size over what is in use, just before garbage is collected.
	slack = 2
	// mostCheckpoint is the largest file that can be read back. A model is smaller than its checkpoint.
	mostCheckpoint = gibibyte
	// otherTracks are those of the rivals and the benchmark.
	otherTracks = 6
)

// A footprint is an estimate of the bytes that a job has in use. They are
// floats because products of the limits overflow an integer.
type footprint struct {
	// networks and bars are kept to the end, and grow with each.
	networks, bars float64
	// lesson and learner are what each core needs while it trains.
	lesson, learner float64
	checkpoint      float64
}

// addNetworks counts some networks that are trained alike, with a replay of so many bytes each.
func (f *footprint) addNetworks(count float64, learner agents.Settings, problem agents.Problem, replay float64) {
	parameters, activations := learner.Size(problem)
	// One copy of the weights. Training holds two networks, their gradients and Adam's two moments.
	weights, training, saved := 4*float64(parameters), 8.0, 4.0
	if learner.Noise > 0 {
		training, saved = 20, 8 // Each weight has a spread, and each pass a draw of its own.
	}
	if !problem.Market {
		training, saved = training+2, saved+1 // The best network so far.
	}
	f.networks += count * 2 * weights
	f.learner = max(f.learner, training*weights+4*4*float64(activations)+replay)
	f.checkpoint += count * (saved*weights + replay*min(1, float64(learner.Steps)/float64(learner.Replay)))
}

// cores gives how many networks may train at once, or refuses a job that one core could not do either.
func (f footprint) cores(checkpointed bool) (int, error) {
	if checkpointed {
		if f.checkpoint > mostCheckpoint {
			return 0, usagef("the checkpoint would take %s and the limit is %s: lower --hidden or --seeds", inGiB(f.checkpoint), inGiB(mostCheckpoint))
		}
		f.networks += 2 * f.checkpoint // Its parts, and the file made of them.
	}
	limit := float64(usualMemory)
	if given := debug.SetMemoryLimit(-1); given != math.MaxInt64 {
		limit = float64(given)
	}
	kept, each := slack*(f.networks+f.bars+f.lesson), slack*(f.lesson+f.learner)
	if kept+each <= limit {
		return int(min(float64(runtime.GOMAXPROCS(0)), (limit-kept)/each)), nil
	}
	advice := "lower --hidden, --seeds or the number of refits"
	if data := f.bars + 2*f.lesson; data > f.networks+f.learner {
		advice = "use fewer assets, bars, seeds or refits"
	} else if f.learner > f.networks {
		advice = "lower --hidden or --batch"
	}
	return 0, usagef("that needs about %s of memory and the limit is %s: %s; or, if the machine has it, set GOMEMLIMIT=%.0fGiB",
		inGiB(kept+each), inGiB(limit), advice, math.Ceil((kept+each)/gibibyte))
}

func inGiB(bytes float64) string { return fmt.Sprintf("%.1f GiB", bytes/gibibyte) }

// coresFor holds the study against its limits, given its lineup and the bars that each refit ends before.
func (s Study) coresFor(lineup []entrant, ends []int) (int, error) {
	var f footprint
	assets, own := len(s.Inputs.Prices.Assets), len(s.Inputs.Features)
	refits, last := float64(len(ends)), ends[len(ends)-1]
	for _, spec := range teams(lineup) {
		if err := checkShape(spec.learner, assets, own); err != nil {
			return 0, err
		}
		f.addNetworks(refits*float64(s.Settings.Seeds), spec.learner, problemOf(spec.learner, assets, own), 0)
		f.bars += refits * float64(assets) * 3500 // A team's state holds a year of each asset's returns, as JSON.
	}
	// A lesson has each asset's features and label at each bar, and a track its position, target and trades.
	f.lesson = float64(last) * float64(200+assets*(50+4*(market.PriceFeatures+own)))
	tracks := len(lineup) + otherTracks + s.Settings.Seeds
	f.bars += float64(s.Inputs.Prices.Len()-ends[0]) * float64(tracks) * float64(70+32*assets)
	return f.cores(s.Checkpoints != nil)
}

// problemOf is what a learner will be set, on so many assets and features of the user's own.
func problemOf(learner agents.Settings, assets, own int) agents.Problem {
	if learner.Continuous() {
		return agents.Problem{Shape: agents.Shape{Items: assets, Features: market.SceneFeatures(own)}, PortfolioFeatures: market.SceneTraits(own), Market: true}
	}
	return agents.Problem{Shape: agents.Shape{Items: 1, Features: market.PriceFeatures + own}, Actions: anchors, Market: true}
}

// checkShape finds now what training would, once the last refit's lesson was ready.
func checkShape(learner agents.Settings, assets, own int) error {
	if err := learner.Fits(problemOf(learner, 1, own)); err != nil {
		return usagef("%v", err)
	}
	most := sort.Search(assets, func(n int) bool { return learner.Fits(problemOf(learner, n+1, own)) != nil })
	if most < assets {
		return usagef("there are %s assets, and with this --batch and --hidden training takes at most %s: choose some with --asset",
			show.Count(assets), show.Count(most))
	}
	return nil
}

// CoresForTask gives how many of a valid control task's networks may train at once, or refuses a task past the limits.
func CoresForTask(task agents.Task) (int, error) {
	var f footprint
	spec := task.NewEnv().Spec()
	// A transition is two observations, the controls, three numbers and its share of the priorities.
	replay := float64(task.Settings.Replay) * float64(4*(2*(spec.Features+1)+len(spec.Low)+3)+32)
	f.addNetworks(float64(max(task.Seeds, 1)), task.Settings, agents.ProblemOf(spec), replay)
	return f.cores(task.Checkpoints != nil)
}
