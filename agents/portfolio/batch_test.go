package portfolio

import (
	"math/rand/v2"
	"testing"

	"github.com/drl-trade/drl-trade/risk"
)

// numbered is a cross-section of one asset, and the transition from it. Drawing needs no other methods.
type numbered struct {
	CrossSection
	Transition
	bar int
}

func (n numbered) Observe(dst []float32) []float32 { return append(dst, float32(n.bar)) }

func (numbered) Anchor() ([]float64, float64) { return []float64{1}, 0.01 }

func (n numbered) CrossSections() (before, now, after CrossSection) {
	return numbered{bar: n.bar - 1}, n, numbered{bar: n.bar + 1}
}

func TestEachRowFindsItsOwnNeighbours(t *testing.T) {
	for _, bars := range [][]int{{7}, {1, 2, 3, 4, 5, 6}, {1, 2, 4, 5, 6, 20, 21}} {
		config := Config{Rule: risk.CVaRLimit{Alpha: 0.05, Limit: 0.01}, Assets: 1, Batch: 2*runBars + 1}
		for _, bar := range bars {
			config.Transitions = append(config.Transitions, numbered{bar: bar})
		}
		l, drawn := NewLearner(config, rand.New(rand.NewPCG(1, 2))), map[Transition]float64{}
		const draws = 1000
		for range draws {
			l.draw()
			for row, transition := range l.batch {
				before, now, after := transition.CrossSections()
				if l.before[row].section() != before || l.now.sections[row] != now || l.after[row].section() != after {
					t.Fatalf("%v: row %d has the wrong neighbours", bars, row)
				}
				aversion := func(p proposal) float32 { return p.pass.inputs[2*p.row+1] }
				if own := aversion(proposal{&l.now, row}); aversion(l.before[row]) != own || aversion(l.after[row]) != own {
					t.Fatalf("%v: the neighbours of row %d have another limit", bars, row)
				}
				drawn[transition] += float64(len(bars)) / float64(draws*config.Batch)
			}
		}
		for _, transition := range config.Transitions {
			if share := drawn[transition]; share < 0.9 || share > 1.1 {
				t.Errorf("%v: a bar is drawn %.2f times as often as the mean", bars, share)
			}
		}
	}
}
