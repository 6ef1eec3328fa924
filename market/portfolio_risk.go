package market

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/drl-trade/drl-trade/internal/f32"
)

// apart is the share of each asset's own variance that is added to the measured
// one, so that no hedge, stale price or short history looks riskless.
const apart = 0.03

// A memory weighs the recent bars, the latest last. Its weights sum to one.
type memory [recentBars]float32

// newMemory is the mean of exponential weights with the given half-lives.
func newMemory(halfLives ...float64) *memory {
	var m memory
	for _, halfLife := range halfLives {
		decay := math.Exp2(-1 / halfLife)
		weight := (1 - decay) / (1 - math.Pow(decay, recentBars)) / float64(len(halfLives))
		for age := range recentBars {
			m[recentBars-1-age] += float32(weight * math.Pow(decay, float64(age)))
		}
	}
	return &m
}

var (
	volatilityMemory = newMemory(7, 15, 63)
	traitMemories    = [...]*memory{newMemory(3), newMemory(11), newMemory(63)}
	traitHorizons    = [...]int{1, 5, 21}
)

// SceneTraits is the number of traits that [Scene.Describe] gives, with so many features of the user's own.
func SceneTraits(own int) int {
	return PriceFeatures + own + len(traitMemories) + len(traitHorizons) + 2
}

// backcast is what fixed weights would have earned at each recent bar.
type backcast struct{ returns, squares, scratch [recentBars]float32 }

var backcasts = sync.Pool{New: func() any { return new(backcast) }}

// backcast's result is to be put back in the pool.
func (s *Scene) backcast(weights []float64) *backcast {
	b := backcasts.Get().(*backcast)
	clear(b.returns[:])
	for asset, weight := range weights {
		if weight != 0 {
			blas32.Implementation().Saxpy(recentBars, float32(weight), s.recent(asset), 1, b.returns[:], 1)
		}
	}
	clear(b.squares[:])
	f32.AddProduct(b.squares[:], b.returns[:], b.returns[:])
	return b
}

// ownVariance is the part of an asset's variance that no other asset hedges.
// One that may not be held is taken to be like the rest.
func (s *Scene) ownVariance(asset int) float64 {
	level := s.Level(asset)
	if level == 0 {
		level = s.meanLevel
	}
	return apart * level * level
}

func (s *Scene) volatilityOf(b *backcast, weights []float64) float64 {
	variance := float64(f32.Dot(b.squares[:], volatilityMemory[:]))
	for asset, weight := range weights {
		variance += weight * weight * s.ownVariance(asset)
	}
	return math.Sqrt(variance)
}

// Volatility is the trailing volatility √(wᵀΣw) of a portfolio over one bar. It
// writes the derivative by each weight to gradient.
func (s *Scene) Volatility(gradient, weights []float64) float64 {
	b := s.backcast(weights)
	defer backcasts.Put(b)
	volatility := s.volatilityOf(b, weights)
	clear(gradient)
	if volatility == 0 {
		return 0
	}
	clear(b.scratch[:])
	f32.AddProduct(b.scratch[:], b.returns[:], volatilityMemory[:])
	for asset, weight := range weights {
		gradient[asset] = (float64(f32.Dot(b.scratch[:], s.recent(asset))) + weight*s.ownVariance(asset)) / volatility
	}
	return volatility
}

// Describe appends a portfolio's traits, none of which depends on its size, and
// gives its volatility. They are its assets' pooled features, its own recent
// volatilities and returns, how much of its assets' risk it keeps, and how long it is.
func (s *Scene) Describe(dst []float32, weights []float64) (traits []float32, volatility float64) {
	b := s.backcast(weights)
	defer backcasts.Put(b)
	volatility = s.volatilityOf(b, weights)
	dst = s.pool(dst, weights)
	if volatility == 0 {
		return append(dst, make([]float32, SceneTraits(0)-PriceFeatures)...), 0
	}
	for _, m := range traitMemories {
		dst = append(dst, clipFeature(math.Log(float64(f32.Dot(b.squares[:], m[:]))/(volatility*volatility))/2))
	}
	for _, horizon := range traitHorizons {
		sum := 0.0
		for _, r := range b.returns[recentBars-horizon:] {
			sum += float64(r)
		}
		dst = append(dst, clipFeature(sum/(volatility*math.Sqrt(float64(horizon)))))
	}
	var undiversified, net, gross float64
	for asset, weight := range weights {
		undiversified, net, gross = undiversified+math.Abs(weight)*s.Level(asset), net+weight, gross+math.Abs(weight)
	}
	const usualShare = 0.6
	return append(dst, clipFeature(math.Log(volatility/(usualShare*undiversified))), float32(net/gross-1)), volatility
}
