package data

import (
	"math"
	"slices"
	"strings"
)

// Select returns a copy with the named assets, in that order, without the times
// at which none of them has a bar. With no names it returns p. An unknown name
// is a *UsageError.
func (p *Prices) Select(names ...string) (*Prices, error) {
	if len(names) == 0 {
		return p, nil
	}
	picked, err := pick(p.Names(), names, p.Names())
	if err != nil {
		return nil, err
	}
	part := *p
	part.Assets, part.chosen = gather(p.Assets, picked), p.chosen || len(picked) < len(p.Assets)
	part.closeUp()
	return &part, nil
}

// closeUp copies the series without the times at which no asset has a bar.
func (p *Prices) closeUp() {
	var traded []int
	for i := range p.Times {
		for k := range p.Assets {
			if !math.IsNaN(p.Assets[k].Close[i]) {
				traded = append(traded, i)
				break
			}
		}
	}
	p.Times = gather(p.Times, traded)
	for k := range p.Assets {
		p.Assets[k].reshape(func(values []float64) []float64 { return gather(values, traded) })
	}
}

// pick returns where each wanted name is among names, once, preferring its exact letter case.
func pick(names, wanted, toOffer []string) ([]int, error) {
	var picked []int
	for _, name := range wanted {
		name = strings.TrimSpace(name)
		i := slices.Index(names, name)
		if i < 0 {
			i = slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
		}
		if i < 0 {
			return nil, Usagef("the asset %s is not in the prices, which have %s", quoted(name), listed(toOffer, 20))
		}
		if !slices.Contains(picked, i) {
			picked = append(picked, i)
		}
	}
	return picked, nil
}
