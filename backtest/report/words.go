package report

import (
	"fmt"
	"strings"

	"github.com/drl-trade/drl-trade/internal/show"
)

// paragraph collects sentences.
type paragraph []string

func (p *paragraph) say(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

func (p paragraph) String() string { return strings.Join(p, " ") }

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// clause is a phrase about some names, which is left unsaid if there are none.
type clause struct {
	format string
	names  []string
}

func clausesOf(clauses ...clause) (phrases []string) {
	for _, c := range clauses {
		if len(c.names) > 0 {
			phrases = append(phrases, fmt.Sprintf(c.format, show.List(c.names)))
		}
	}
	return phrases
}
