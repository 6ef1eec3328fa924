package f32

type scratch struct{ allOnes []float32 }

func (s *scratch) ones(n int) []float32 {
	for len(s.allOnes) < n {
		s.allOnes = append(s.allOnes, 1)
	}
	return s.allOnes[:n]
}
