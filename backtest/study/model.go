package study

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// Model is trained networks and all else that is needed to go on from their last training bar.
type Model struct {
	// Settings are those of training, with every default filled in.
	Settings Settings `json:"settings"`
	// Assets are in order of name. Features name the user's own, in the networks' order.
	Assets   []string `json:"assets"`
	Features []string `json:"features,omitempty"`
	// FeatureLag is the number of bars by which the features are delayed.
	FeatureLag int `json:"feature_lag,omitempty"`
	// Answers are what --drop and --split said of the prices.
	Answers []data.Answer `json:"answers,omitempty"`

	// From and To are the first and last of the Bars trained on.
	From        time.Time     `json:"from"`
	To          time.Time     `json:"to"`
	Bars        int           `json:"bars"`
	Clock       data.Clock    `json:"clock"`
	BarLength   time.Duration `json:"bar_nanoseconds"`
	BarsPerYear float64       `json:"bars_per_year"`

	// lastBars lets the model recognise its assets under any file name.
	lastBars []pastBar
	teams    []team
}

// pastBar holds each asset's return at one of the last training bars.
type pastBar struct {
	Time    time.Time `json:"time"`
	Returns []float64 `json:"returns"`
}

// team is networks that act on their average, and what adapts around them.
type team struct {
	Name     string          `json:"name"`
	State    json.RawMessage `json:"state"`
	networks []*agents.Network
}

// rememberedBars is enough to tell one asset from another.
const rememberedBars = 40

func newModel(settings Settings, past Inputs, barsPerYear float64, teams int) *Model {
	prices, bars := past.Prices, past.Prices.Len()
	first := settings.firstTrainingBar(bars)
	settings.From, settings.RefitEvery = time.Time{}, 0
	m := &Model{
		Settings: settings, Assets: slices.Sorted(slices.Values(prices.Names())), Features: past.featureNames(), FeatureLag: past.FeatureLag,
		From: prices.Times[first], To: prices.Times[bars-1], Bars: bars - first,
		Clock: prices.Clock, BarLength: prices.BarLength(), BarsPerYear: barsPerYear, Answers: prices.Answers(), teams: make([]team, teams),
	}
	m.lastBars = m.barsUpTo(prices, bars-1)
	return m
}

// barsUpTo gives the last returns up to a bar, in the order of the model's assets.
func (m *Model) barsUpTo(prices *data.Prices, last int) []pastBar {
	recent := prices.Slice(max(0, last-rememberedBars), last+1)
	bars := make([]pastBar, recent.Len())
	for _, name := range m.Assets {
		for i, r := range market.Returns(assetNamed(recent, name)) {
			bars[i] = pastBar{Time: recent.Times[i], Returns: append(bars[i].Returns, r)}
		}
	}
	return bars[1:]
}

// locate returns the index of the last training bar in inputs that the model can serve.
func (m *Model) locate(in Inputs) (int, error) {
	prices, trainedTo := in.Prices, m.Clock.Format(m.To)
	if err := m.checkNames(in); err != nil {
		return 0, err
	}
	if length := prices.BarLength(); prices.Len() > 2 && math.Abs(math.Log(float64(length)/float64(m.BarLength))) > math.Log(1.25) {
		return 0, fmt.Errorf("%s has bars of %s, but the model was trained on bars of %s", in.name(), describeSpan(length), describeSpan(m.BarLength))
	}
	last := prices.Search(m.To)
	switch {
	case last > 0 && last < prices.Len() && prices.Times[last].After(m.To) && prices.Omits(m.To):
		last--
	case last == prices.Len():
		return 0, fmt.Errorf("the last bar used, %s, is inside the model's training, which ran to %s: it has seen what followed",
			prices.Clock.Format(prices.Times[last-1]), trainedTo)
	case !prices.Times[last].Equal(m.To):
		return 0, fmt.Errorf("%s needs more history: the model goes on from its last training bar, %s, which is not in it", in.name(), trainedTo)
	case last == 0 && !slices.Contains(m.Assets, prices.Assets[0].Name):
		return 0, fmt.Errorf("%s needs more history: only its returns up to %s can show that it holds the model's %s", in.name(), trainedTo, m.Assets[0])
	}
	return last, m.checkReturns(in, last)
}

// checkNames lets a lone asset go by any name, since that often comes from its file's.
func (m *Model) checkNames(in Inputs) error {
	if have := in.featureNames(); !slices.Equal(have, m.Features) {
		return fmt.Errorf("the model needs the features [%s], and was given [%s]", strings.Join(m.Features, ", "), strings.Join(have, ", "))
	}
	names := in.Prices.Names()
	if len(names) == 1 && len(m.Assets) == 1 {
		return nil
	}
	if missing := without(m.Assets, names); len(missing) > 0 {
		return fmt.Errorf("the model needs prices for %s, but %s holds %s", strings.Join(missing, ", "), in.name(), strings.Join(names, ", "))
	}
	if unknown := without(names, m.Assets); len(unknown) > 0 {
		return fmt.Errorf("the model was not trained on %s: choose its assets with --asset, or train again", strings.Join(unknown, ", "))
	}
	return nil
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// checkReturns allows for a vendor's revisions, but not for another asset.
func (m *Model) checkReturns(in Inputs, last int) error {
	given := map[int64][]float64{}
	for _, bar := range m.barsUpTo(in.Prices, last) {
		given[bar.Time.UnixMicro()] = bar.Returns
	}
	for i, name := range m.Assets {
		asset := assetNamed(in.Prices, name)
		first, _, _ := asset.Span()
		if traded := func(bar pastBar) bool { return bar.Returns[i] != 0 }; first > last && slices.ContainsFunc(m.lastBars, traded) {
			return fmt.Errorf("%s needs more history: the model goes on from the last price of %s up to %s, which is not in it", in.name(), name, m.Clock.Format(m.To))
		}
		var gap, size float64
		for _, bar := range m.lastBars {
			// An asset's first price in the file shows no return.
			if returns, ok := given[bar.Time.UnixMicro()]; ok && bar.Time.After(in.Prices.Times[max(first, 0)]) {
				gap += math.Abs(returns[i] - bar.Returns[i])
				size += math.Abs(bar.Returns[i])
			}
		}
		if gap > size/3 {
			return fmt.Errorf("the model was trained on %s, whose returns up to %s are not those of %s in %s: train a model on these prices",
				name, m.Clock.Format(m.To), asset.Name, in.name())
		}
	}
	return nil
}

// assetNamed falls back on the first, since a lone asset may go by any name.
func assetNamed(prices *data.Prices, name string) data.Asset {
	return prices.Assets[max(0, slices.Index(prices.Names(), name))]
}

// describeSpan writes a length of time in its largest whole unit.
func describeSpan(span time.Duration) string {
	count, unit := int64(span/time.Second), "second"
	switch {
	case span >= day:
		count, unit = int64(span/day), "day"
	case span >= time.Hour:
		count, unit = int64(span/time.Hour), "hour"
	case span >= time.Minute:
		count, unit = int64(span/time.Minute), "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", count, unit)
}
