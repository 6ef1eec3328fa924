package inputs

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/agents/trading"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
)

// Files say where a study's inputs are, and how to read them.
type Files struct {
	// Prices lists the price files. None means the built-in sample.
	Prices []string
	// Options.Features names columns of FeaturesFile or, failing that, of the price files.
	data.Options

	// FeaturesFile gives all its columns, unless Features names some of them.
	FeaturesFile string
	// FeatureLag delays every feature by so many bars. Nil means the model's, or 0.
	FeatureLag *int
	// Targets and Forecasts are files of the user's own. Where one holds several
	// strategies or forecasters, the name beside it chooses; otherwise the first is taken.
	Targets, TargetsStrategy string
	Forecasts, ForecastsName string
	// Weights are a fixed mix, by asset, in place of Targets.
	Weights map[string]float64
	// CashRates is a file of dated yearly rates.
	CashRates string
}

// PriceFlags say how price files are read.
func (f *Files) PriceFlags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.Var(flagvalue.List(&f.Assets), "asset", "`names` of the assets to use, with commas (default all)")
	flags.StringVar(&f.To, "to", f.To, "`date` of the last bar used (default the last)")
	flags.StringVar(&f.DateFormat, "date-format", f.DateFormat, "`order` of a date that the file leaves open: dmy, mdy, ymd, or a pattern such as DD/MM/YYYY")
	flags.StringVar(&f.PriceColumn, "price-column", f.PriceColumn, "`column` of prices, by name or number, where the file leaves it open")
	flags.StringVar(&f.Decimal, "decimal", f.Decimal, "decimal `mark`, where 1,234 could be either: point or comma")
	flags.StringVar(&f.Encoding, "encoding", f.Encoding, "`name`, such as gbk, for a file that is not UTF-8, UTF-16 or Western")
	flags.StringVar(&f.Returns, "returns", f.Returns, "`unit` of files that hold returns in place of prices: fraction or percent")
	flags.StringVar(&f.Sheet, "sheet", f.Sheet, "`name` of the sheet, where a workbook has several")
	flags.Var(flagvalue.GrowingList(&f.Splits), "split", "`splits` to adjust for, as [ASSET@]2003-02-18=2; a ratio of 1 says that the move was real")
	flags.Var(flagvalue.GrowingList(&f.Drops), "drop", "`bars` to leave out, as [ASSET@]2023-04-24 or [ASSET@]2023-04-24..2023-04-26")
	return flags
}

// FeatureFlags bring the user's own features.
func (f *Files) FeatureFlags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.Var(flagvalue.List(&f.Features), "features", "`columns` for the agent to see, of the price file or of --features-file")
	flags.StringVar(&f.FeaturesFile, "features-file", f.FeaturesFile, "CSV `file` of dated features, each used from its date on")
	flags.Var(flagvalue.Of(&f.FeatureLag, parseLag, formatLag), "feature-lag", "`bars` by which to delay features that are published late (default 0, or the model's)")
	return flags
}

func parseLag(text string) (*int, error) {
	lag, err := strconv.Atoi(text)
	if err != nil || lag < 0 {
		return nil, errors.New("write a whole number of bars, 0 or more")
	}
	return &lag, nil
}

func formatLag(lag *int) string {
	if lag == nil {
		return ""
	}
	return strconv.Itoa(*lag)
}

// TargetFlags bring the user's own strategy.
func (f *Files) TargetFlags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.Var(flagvalue.Of(&f.Weights, parseWeights, flagvalue.FormatShares), "weights", "fixed `mix` of your own, as SPY=60%,TLT=40%, to size into the limit")
	flags.StringVar(&f.Targets, "targets", f.Targets, "CSV `file` of your own positions, by date and asset, to size into the limit")
	flags.StringVar(&f.TargetsStrategy, "targets-strategy", f.TargetsStrategy, "`name` of the strategy, where --targets holds several (default the first)")
	return flags
}

// ForecastFlags bring the user's own risk model.
func (f *Files) ForecastFlags() *pflag.FlagSet {
	flags := flagvalue.NewSet()
	flags.StringVar(&f.Forecasts, "forecasts", f.Forecasts, "CSV `file` of your own VaR and CVaR, by the date on which they were made, to test")
	flags.StringVar(&f.ForecastsName, "forecasts-name", f.ForecastsName, "`name` of the forecaster, where --forecasts holds several (default the first)")
	return flags
}

// Flags names everything but the price files themselves.
func (f *Files) Flags() *pflag.FlagSet {
	flags := f.PriceFlags()
	for _, group := range []*pflag.FlagSet{f.FeatureFlags(), f.TargetFlags(), f.ForecastFlags()} {
		flags.AddFlagSet(group)
	}
	return flags
}

// Paths lists every file that Load reads.
func (f Files) Paths() []string {
	own := slices.DeleteFunc([]string{f.FeaturesFile, f.Targets, f.Forecasts, f.CashRates}, func(path string) bool { return path == "" })
	return slices.Concat(f.Prices, own)
}

// In takes every relative path to start from a folder.
func (f Files) In(folder string) Files {
	f.Prices = slices.Clone(f.Prices)
	paths := []*string{&f.FeaturesFile, &f.Targets, &f.Forecasts, &f.CashRates}
	for i := range f.Prices {
		paths = append(paths, &f.Prices[i])
	}
	for _, path := range paths {
		if *path != "" && *path != "-" && !filepath.IsAbs(*path) {
			*path = filepath.Join(folder, *path)
		}
	}
	return f
}

// Load reads the inputs. Given a model, it takes from the files what that model
// needs, and refuses features that it cannot go on; the model may be nil.
func (f Files) Load(model *trading.Model) (Inputs, error) {
	if err := f.validate(); err != nil {
		return Inputs{}, err
	}
	features, err := f.chooseFeatures(model)
	if err != nil {
		return Inputs{}, err
	}
	options := f.Options
	options.Features = features.inPriceFiles()
	if model != nil {
		options.Remembered = model.Answers
	}
	prices, err := data.Load(f.Prices, options)
	if err != nil {
		return Inputs{}, features.explain(err)
	}
	if model != nil && len(f.Assets) == 0 && len(model.Assets) == 1 && slices.Contains(prices.Names(), model.Assets[0]) {
		if prices, err = prices.Select(model.Assets...); err != nil {
			return Inputs{}, err
		}
	}
	in := Inputs{Prices: prices}
	for _, join := range []func(*Inputs) error{features.join, f.joinTargets, f.joinWeights, f.joinForecasts, f.joinCashRates} {
		if err := join(&in); err != nil {
			return Inputs{}, err
		}
	}
	return in, nil
}

func (f Files) joinCashRates(in *Inputs) error {
	if f.CashRates == "" {
		return nil
	}
	rates, note, err := data.LoadCashRates(f.CashRates, f.Options, in.Prices)
	if err != nil {
		return fmt.Errorf("--cash-rate: %w", err)
	}
	in.Prices.CashRates, in.Notes = rates, append(in.Notes, note)
	return nil
}

func (f Files) validate() error {
	paths := f.Paths()
	switch first := slices.Index(paths, "-"); {
	case first >= 0 && slices.Contains(paths[first+1:], "-"):
		return data.Usagef("standard input can serve only one file")
	case f.Weights != nil && f.Targets != "":
		return data.Usagef("--weights takes the place of --targets: give one of them")
	case f.TargetsStrategy != "" && f.Targets == "":
		return data.Usagef("--targets-strategy needs --targets")
	case f.ForecastsName != "" && f.Forecasts == "":
		return data.Usagef("--forecasts-name needs --forecasts")
	}
	return nil
}
