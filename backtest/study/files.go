package study

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
)

// Files say where a study's inputs are, and how to read them.
type Files struct {
	// Prices lists the price files. None means the built-in sample.
	Prices []string
	data.Options
}

// PriceFlags say how price files are read.
func (f *Files) PriceFlags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.Var(flagvalue.List(&f.Assets), "asset", "`names` of the assets to use, with commas (default all)")
	flags.StringVar(&f.To, "to", f.To, "`date` of the last bar used (default the last)")
	flags.StringVar(&f.DateFormat, "date-format", f.DateFormat, "`order` of a date that the file leaves open: dmy, mdy, ymd, or a pattern such as DD/MM/YYYY")
	flags.StringVar(&f.PriceColumn, "price-column", f.PriceColumn, "`column` of prices, by name or number, where the file leaves it open")
	flags.Var(flagvalue.List(&f.Splits), "split", "`splits` to adjust for, as [ASSET@]2003-02-18=2; a ratio of 1 says that the move was real")
	return flags
}

// Flags names everything but the price files themselves.
func (f *Files) Flags() *pflag.FlagSet { return f.PriceFlags() }

// Paths lists every file that Load reads.
func (f Files) Paths() []string { return f.Prices }

// Load reads the inputs. Given a model, it takes from the files what that model
// needs, unless told otherwise; the model may be nil.
func (f Files) Load(model *Model) (Inputs, error) {
	prices, err := data.Load(f.Prices, f.Options)
	if err != nil {
		return Inputs{}, err
	}
	if model != nil && len(f.Assets) == 0 && len(model.Assets) == 1 && len(prices.Assets) > 1 && slices.Contains(prices.Names(), model.Assets[0]) {
		if prices, err = selectAssets(f, model.Assets); err != nil {
			return Inputs{}, err
		}
	}
	return Inputs{Prices: prices}, nil
}

func selectAssets(f Files, names []string) (*data.Prices, error) {
	f.Assets = names
	return data.Load(f.Prices, f.Options)
}
