package agents

import "testing"

// BenchmarkMarketUpdate has the sizes of training on prices, with both heads and a batch of 128.
func BenchmarkMarketUpdate(b *testing.B) {
	for _, agent := range discreteAgents {
		b.Run(agent, func(b *testing.B) {
			s := presetOf(b, agent, "")
			s.Batch, s.Quantiles, s.Levels, s.Kappa = 128, 16, LevelsTails, 0
			r := newRun(Training{Settings: s, Problem: Problem{Shape: Shape{Items: 1, Features: 9}, Actions: 6, Market: true}})
			for b.Loop() {
				for _, matrix := range [][]float32{r.batch.Observations, r.batch.Next, r.batch.Rewards, r.batch.Outcomes} {
					for i := range matrix {
						matrix[i] = r.rng.Float32() - 0.5
					}
				}
				for row := range r.batch.Discounts {
					r.batch.Discounts[row] = 0.9
				}
				if err := r.update(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
