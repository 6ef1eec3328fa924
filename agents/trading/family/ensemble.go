package family

import (
	"encoding/json"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market/features"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

// Ensemble is networks that act on their average, and the state of what adapts around them.
type Ensemble struct {
	Name     string            `json:"name"`
	State    json.RawMessage   `json:"state"`
	Networks []*agents.Network `json:"-"`
}

// sharedState is the part of that state which every family has.
type sharedState struct {
	Scalers  features.Scalers `json:"scalers,omitempty"`
	Outliers outlierDistance  `json:"familiarity"`
	// A model of format 1 has neither of these. It forecasts alone, and trades to the middle of its bands.
	Blend    *blend  `json:"blend,omitempty"`
	Patience float64 `json:"patience,omitempty"`
}

// check holds an ensemble against the problem that its family would have set it, whatever the number of assets.
func (s sharedState) check(networks []*agents.Network, want agents.Problem, own int, calibrated bool) error {
	misfit := func(network *agents.Network) bool {
		p := network.Problem()
		return !p.Market || p.Actions != want.Actions || p.Shape.Features != want.Shape.Features || p.Actions > 0 && p.Shape.Items != 1 ||
			p.PortfolioFeatures != want.PortfolioFeatures || network.HasOutcome() != calibrated
	}
	if len(s.Scalers) != own || s.Patience < 0 || !s.Outliers.fits(features.PriceFeatures+own) || slices.ContainsFunc(networks, misfit) {
		return errMisfit
	}
	return s.Blend.validate()
}

var errMisfit = errors.New("its networks do not fit its description")

// An averager takes the mean of its members' distributions, quantile by quantile.
type averager[Member any] struct {
	networks []*agents.Network
	members  []Member
	// returnCells and outcomeCells are the probabilities of the averages' values.
	returnCells, outcomeCells []float64
	decoded                   risk.Distribution
	cellMeans                 []float64
}

func newAverager[Member any](networks []*agents.Network, newMember func(*agents.Network) Member, b *blend) averager[Member] {
	e := averager[Member]{networks: networks, returnCells: []float64{1}}
	if s := networks[0].Settings(); networks[0].HasOutcome() {
		e.returnCells, e.outcomeCells = risk.TailedCells(s.Quantiles).Widths, risk.TailedCells(s.OutcomeQuantiles).Widths
	}
	if b != nil {
		e.outcomeCells = pretrained.Cells()
	}
	for _, network := range networks {
		e.members = append(e.members, newMember(network))
	}
	return e
}

// average writes to dst the mean of what decode gives for each member.
func (e *averager[Member]) average(dst *risk.Distribution, cells []float64, decode func(Member, *risk.Distribution)) {
	dst.Values, dst.Probs, e.cellMeans = append(dst.Values[:0], cells...), cells, append(e.cellMeans[:0], cells...)
	clear(dst.Values)
	for _, member := range e.members {
		decode(member, &e.decoded)
		e.decoded.CellMeans(e.cellMeans, cells)
		floats.AddScaled(dst.Values, 1/float64(len(e.members)), e.cellMeans)
	}
}

// disagreement is the members' standard deviation about one quantile. It is NaN for a lone member.
func (e *averager[Member]) disagreement(level float64, decode func(Member, *risk.Distribution)) float64 {
	quantiles := make([]float64, len(e.members))
	for i, member := range e.members {
		decode(member, &e.decoded)
		quantiles[i] = e.decoded.SmoothQuantile(level)
	}
	return stat.StdDev(quantiles, nil)
}
