package signal

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
)

// HoldingOptions are the ways in which a user says what is held.
type HoldingOptions struct {
	Position map[string]float64
	File     string
}

// Flags binds the options to flags.
func (o *HoldingOptions) Flags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.Var(flagvalue.Parsed(&o.Position, ParsePosition), "position", "`shares` of equity held now, as 0.4, 40% or SPY=0.4,TLT=0.2")
	flags.StringVar(&o.File, "holdings", "", "CSV `file` of assets and units held now, with a row for cash")
	return flags
}

// Read gives the holding, from its file if it has one.
func (o *HoldingOptions) Read(reading data.Options) (Holding, error) {
	if (o.Position == nil) == (o.File == "") {
		return Holding{}, errNoHolding
	}
	if o.File == "" {
		return Holding{Fractions: o.Position}, nil
	}
	holdings, err := data.LoadHoldings(o.File, reading)
	return Holding{Units: holdings.Units, Cash: holdings.Cash}, err
}

// ParsePosition reads shares of equity by asset, or a lone share under the empty name.
func ParsePosition(text string) (map[string]float64, error) {
	position := map[string]float64{}
	for item := range strings.SplitSeq(text, ",") {
		at := strings.LastIndex(item, "=") // A name may hold one too, as EURUSD=X does.
		name := strings.TrimSpace(item[:max(at, 0)])
		share, err := flagvalue.ParseShare(item[at+1:])
		if _, twice := position[name]; err != nil || twice || name == "" && item != text {
			return nil, errors.New("write 0.4, 40%, or each asset once, as in SPY=0.4,TLT=0.2")
		}
		position[name] = share
	}
	return position, nil
}
