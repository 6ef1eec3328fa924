package sweep

import (
	"cmp"
	"maps"
	"slices"
)

// remarks gathers the trials' own notes, by their text.
type remarks map[string]remark

type remark struct{ first, trials int }

func (r remarks) add(trial int, notes []string) {
	for _, note := range notes {
		seen := cmp.Or(r[note], remark{first: trial})
		seen.trials++
		r[note] = seen
	}
}

// notes gives each once, and says whose it is unless it is that of all the trials that ran.
func (r remarks) notes(plan *Plan, ran int) []string {
	notes := slices.SortedFunc(maps.Keys(r), func(a, b string) int {
		return cmp.Or(cmp.Compare(r[a].first, r[b].first), cmp.Compare(a, b))
	})
	for i, note := range notes {
		if notes[i] = plan.asWritten(note); r[note].trials < ran {
			notes[i] = "In " + plan.describeSome(r[note].first, r[note].trials) + ": " + notes[i]
		}
	}
	return notes
}
