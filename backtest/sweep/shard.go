package sweep

import (
	"errors"
	"strconv"
	"strings"
)

// Shard is the Index-th of Count shares of a plan, counted from 1. The zero value is the whole plan.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(left)
	count, countErr := strconv.Atoi(right)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, errors.New("write I/N with I from 1 to N, such as 2/8")
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return strconv.Itoa(s.Index) + "/" + strconv.Itoa(s.Count)
}

// mostInGroup bounds the networks kept at once where each rule needs its own,
// and lets a long list of rules spread over a cluster.
const mostInGroup = 250

// A group is the trials from first up to end. They differ only in how they
// decide, so they may share networks.
type group struct{ first, end int }

func (p *Plan) groups() (groups []group) {
	alike := p.span(training)
	for start := 0; start < p.trials; start += alike {
		for first := start; first < start+alike; first += mostInGroup {
			groups = append(groups, group{first, min(first+mostInGroup, start+alike)})
		}
	}
	return groups
}

// share deals the groups shuffled, lest one shard get every slow value of a setting.
func (p *Plan) share(shard Shard) (share []group) {
	groups := p.groups()
	for i, rank := range shuffled(len(groups)) {
		if shard.Count == 0 || rank%shard.Count == shard.Index-1 {
			share = append(share, groups[i])
		}
	}
	return share
}
