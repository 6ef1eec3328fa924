package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/backtest/journal"
	"github.com/drl-trade/drl-trade/backtest/signal"
	"github.com/drl-trade/drl-trade/backtest/study"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/flagvalue"
	"github.com/drl-trade/drl-trade/internal/show"
)

type signalOptions struct {
	*studyOptions
	position map[string]float64
	holdings string
	journal  string
	maxAge   time.Duration
}

func newSignalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "signal PRICES... --model FILE",
		Short: "Give the position to take after the last bar, and why",
		Long: `Give the decision that a backtest of the model would make at the last bar. The
prices must reach back to the model's last training bar. Say what you hold now,
since the cost of leaving it is part of the answer.`,
		Example: `  drl-trade signal spy.csv --model spy.model --position 40%
  drl-trade signal etfs.csv --model etfs.model --position SPY=0.4,TLT=0.2
  drl-trade signal spy.csv --model spy.model --holdings holdings.csv --journal journal
  drl-trade signal spy.csv --model spy.model --position 40% --targets mine.csv`,
		Args: needArgs(1, -1),
	}
	o := signalOptions{studyOptions: newStudyOptions(cmd, "`file` of the model, from train")}
	cmd.Flags().Var(flagvalue.Of(&o.position, parsePosition, func(map[string]float64) string { return "" }),
		"position", "`shares` of equity held now, as 0.4, 40% or SPY=0.4,TLT=0.2")
	cmd.Flags().StringVar(&o.holdings, "holdings", "", "CSV `file` of assets and units held now, with a row for cash")
	cmd.Flags().Var(flagvalue.Of(&o.maxAge, parseAge, func(time.Duration) string { return "" }),
		"max-age", "greatest `age` of the last bar, as 10d or 36h (default three bars and a weekend)")
	cmd.Flags().StringVar(&o.journal, "journal", "", "`folder` in which to record the signal, for audit")
	addFlags(cmd, "Your own strategy", o.files.TargetFlags())
	cmd.RunE = o.run
	return cmd
}

func (o *signalOptions) run(cmd *cobra.Command, paths []string) error {
	if err := o.readConfig(cmd); err != nil {
		return err
	}
	if o.model == "" {
		return usagef("name the model with --model; drl-trade train makes one")
	}
	holding, err := o.holding()
	if err != nil {
		return err
	}
	model, err := study.LoadModel(o.model)
	if err != nil {
		return err
	}
	s, err := o.open(cmd, paths, model)
	if err != nil {
		return err
	}
	if err := s.Inputs.Prices.Live(); err != nil {
		return err
	}
	answer, err := s.Signal(model, holding)
	if err != nil {
		return err
	}
	if o.files.To == "" {
		if err := signal.CheckFresh(s.Inputs.Prices, time.Now(), o.maxAge); err != nil {
			return err
		}
	}
	receipt, err := o.record(cmd, s, answer)
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return show.JSON(cmd.OutOrStdout(), struct {
			*signal.Signal
			Journal *journal.Receipt `json:"journal,omitempty"`
		}{answer, receipt})
	}
	return answer.WriteText(cmd.OutOrStdout())
}

// record comes before printing, so that no signal is acted on that the journal could not take.
func (o *signalOptions) record(cmd *cobra.Command, s study.Study, answer *signal.Signal) (*journal.Receipt, error) {
	if o.journal == "" {
		return nil, nil
	}
	model, err := os.ReadFile(o.model)
	if err = cmp.Or(err, checkFolder(o.journal)); err != nil {
		return nil, err
	}
	receipt, err := journal.Record(cmd.Context(), o.journal, journal.Signal{
		Recorded: time.Now().UTC().Truncate(time.Second), Model: fmt.Sprintf("%x", sha256.Sum256(model)),
		Strategy: answer.Strategy, Fill: s.Settings.Terms.Fill, Held: answer.Held, Targets: answer.Targets,
		VaR: answer.VaR, CVaR: answer.CVaR, Alpha: answer.Alpha, CVaRLimit: answer.CVaRLimit,
	}, s.Inputs.Prices)
	answer.Notes = append(answer.Notes, receipt.Notes...)
	return &receipt, err
}

func (o *signalOptions) holding() (study.Holding, error) {
	if (o.position == nil) == (o.holdings == "") {
		return study.Holding{}, usagef("say what is held now, with one of --position and --holdings; for nothing, --position 0")
	}
	if o.holdings == "" {
		return study.Holding{Fractions: o.position}, nil
	}
	holdings, err := data.LoadHoldings(o.holdings, o.files.Options)
	return study.Holding{Units: holdings.Units, Cash: holdings.Cash}, err
}

func parsePosition(text string) (map[string]float64, error) {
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

// longestAge keeps a count of days from overflowing a duration.
const longestAge = 100_000

func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days float64
		days, err = strconv.ParseFloat(count, 64)
		age = time.Duration(min(days, longestAge) * float64(24*time.Hour))
	}
	if err != nil || age <= 0 {
		return 0, errors.New("write a length of time with its unit, such as 10d, 36h or 90m")
	}
	return age, nil
}
