package classic

// The two actions of [Gamble], [Chain] and [Comeback].
const (
	Safe = iota
	Risky
)

// Gamble is one choice. Safe pays 0.5. Risky pays 2, but one time in four it
// loses 2: its mean is 1, and its CVaR is 2 for any tail up to 25%.
func Gamble() MDP {
	return MDP{{
		Safe:  {{1, 0.5, End}},
		Risky: {{0.25, -2, End}, {0.75, 2, End}},
	}}
}

// Chain is four states in a row. Safe stops with nothing. Risky moves on and
// pays 0 or 1 on a fair coin, so with a discount γ its return from the start is
// each of the sixteen sums of some of 1, γ, γ² and γ³, equally often.
func Chain() MDP {
	var chain MDP
	for _, next := range []int{1, 2, 3, End} {
		chain = append(chain, [][]Outcome{
			Safe:  {{1, 0, End}},
			Risky: {{0.5, 0, next}, {0.5, 1, next}},
		})
	}
	return chain
}

// Comeback shows why choosing by CVaR at each step does not maximise the CVaR
// of the whole return. The first step pays 4, but one time in eight nothing,
// whatever the action. Then Safe pays 0, and Risky is the bet of [Gamble].
//
// Undiscounted, the worst 25% of returns average 2 for one who always declines,
// as the CVaR of that step advises, and 1.5 for one who always bets, as its mean
// does. They average 2.5 for one who bets only after the bad start, which lies
// in the tail whatever follows it.
func Comeback() MDP {
	start := []Outcome{{0.125, 0, 1}, {0.875, 4, 1}}
	return MDP{
		{Safe: start, Risky: start},
		{Safe: {{1, 0, End}}, Risky: Gamble()[0][Risky]},
	}
}
