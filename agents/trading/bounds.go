package trading

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/internal/flagvalue"
	"github.com/drl-trade/drl-trade/internal/show"
	"github.com/drl-trade/drl-trade/market"
)

// BoundOptions bound each asset's weight, by name. The empty name stands for the assets not named.
type BoundOptions struct {
	// MinWeights are shares of what is invested.
	MinWeights map[string]float64 `json:"min_weights,omitzero"`
	// MaxWeights are shares of equity. They are nil where Terms.MaxWeight serves all, which is otherwise the highest of them.
	MaxWeights map[string]float64 `json:"max_weights,omitzero"`
}

// maxWeightFlag takes one cap for all, or some by name.
type maxWeightFlag struct{ settings *Settings }

func (maxWeightFlag) Type() string { return "value" }

func (f maxWeightFlag) String() string {
	if s := f.settings; s.MaxWeights != nil {
		return flagvalue.FormatShares(s.MaxWeights)
	}
	return flagvalue.PositiveFraction(&f.settings.Terms.MaxWeight, mostLeverage).String()
}

func (f maxWeightFlag) Set(text string) error {
	caps, err := flagvalue.ParseShares(text, func(text string) (share float64, err error) {
		err = flagvalue.PositiveFraction(&share, mostLeverage).Set(text)
		return share, err
	})
	if err != nil {
		return err
	}
	s := f.settings
	if s.MaxWeights, s.Terms.MaxWeight = caps, 0; caps[""] > 0 {
		s.Terms.MaxWeight = slices.Max(slices.Collect(maps.Values(caps)))
	}
	if caps[""] > 0 && len(caps) == 1 {
		s.MaxWeights = nil
	}
	return nil
}

func minWeightFlag(field *map[string]float64) pflag.Value {
	return flagvalue.Of(field, func(text string) (map[string]float64, error) {
		return flagvalue.ParseShares(text, func(text string) (share float64, err error) {
			err = flagvalue.Fraction(&share).Set(text)
			return share, err
		})
	}, flagvalue.FormatShares)
}

// forAssets gives each asset's share, and refuses a name that is none of theirs.
func forAssets(flag string, shares map[string]float64, assets []string, unnamed float64) ([]float64, error) {
	each := slices.Repeat([]float64{cmp.Or(shares[""], unnamed)}, len(assets))
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		if asset := slices.IndexFunc(assets, func(known string) bool { return strings.EqualFold(known, name) }); asset >= 0 {
			each[asset] = shares[name]
		} else if name != "" {
			return nil, usagef("--%s names %s, but the prices are for %s", flag, name, show.Few(assets, 8))
		}
	}
	return each, nil
}

// withLoneCap leaves a lone asset's cap to the terms, which lay out its positions.
func (s Settings) withLoneCap(assets []string) Settings {
	if caps, err := forAssets("", s.MaxWeights, assets, 0); err == nil && len(caps) == 1 && s.MaxWeights != nil {
		s.MaxWeights, s.Terms.MaxWeight = nil, caps[0]
	}
	return s
}

// Bounds lays the bounds on some assets, and refuses those that cannot be met.
func (s Settings) Bounds(assets []string) (b market.WeightBounds, err error) {
	if s.MinWeights == nil && s.MaxWeights == nil {
		return b, nil
	}
	_, ceiling := s.Terms.Bounds()
	if b.Most, err = forAssets("max-weight", s.MaxWeights, assets, ceiling); err != nil {
		return b, err
	}
	if b.Least, err = forAssets("min-weight", s.MinWeights, assets, 0); err != nil {
		return b, err
	}
	switch sum := floats.Sum(b.Least); {
	case s.MinWeights != nil && len(assets) == 1:
		return b, usagef("--min-weight is a share of what is invested, which a lone asset has all of: leave it out")
	case floats.Min(b.Least) < 0:
		return b, usagef("--min-weight must not be negative: --short allows shorts")
	case !market.IsDust(max(0, sum-1), 1):
		return b, usagef("--min-weight comes to %s over the %d assets, and there is only 100%%", show.Percent(sum, 1), len(assets))
	}
	for asset, least := range b.Least {
		b.Most[asset] = min(b.Most[asset], ceiling)
		if needed := least * s.Terms.Leverage; !market.IsDust(max(0, needed-b.Most[asset]), 1) {
			return b, usagef("--min-weight needs %s of equity in %s when fully invested, and --max-weight allows %s", show.Percent(needed, 1), assets[asset], show.Exact(b.Most[asset]))
		}
	}
	return b, nil
}

// DescribeBounds is a sentence, or empty if one cap serves all.
func (s Settings) DescribeBounds() string {
	var parts []string
	if s.MinWeights != nil {
		parts = append(parts, "at least "+describeShares(s.MinWeights)+", of what is invested")
	}
	if s.MaxWeights != nil {
		parts = append(parts, "at most "+describeShares(s.MaxWeights)+", of equity")
	}
	if parts == nil {
		return ""
	}
	return "Weights are bounded: " + strings.Join(parts, "; ") + "."
}

func describeShares(shares map[string]float64) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		if name != "" {
			items = append(items, show.Exact(shares[name])+" in "+name)
		}
	}
	if rest, ok := shares[""]; ok && items == nil {
		return show.Exact(rest) + " in each asset"
	} else if ok {
		items = append(items, show.Exact(rest)+" in each other asset")
	}
	return show.List(items)
}
