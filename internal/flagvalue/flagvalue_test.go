package flagvalue_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drl-trade/drl-trade/internal/flagvalue"
)

func TestFractionsReadAsTypedAndPrintBack(t *testing.T) {
	for text, want := range map[string]float64{"0.011": 0.011, "1.1%": 0.011, "  1.1 %  ": 0.011, "150%": 1.5, "-0.5%": -0.005} {
		var got, again float64
		flag := flagvalue.Fraction(&got)
		if flag.Set(text) != nil || flagvalue.Fraction(&again).Set(flag.String()) != nil || got != want || again != want {
			t.Errorf("%q read as %g, then %g", text, got, again)
		}
	}
	for _, text := range []string{"1.5", "1", "1,5%", "NaN", "Inf", "", "%"} {
		if flagvalue.Fraction(new(float64)).Set(text) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestNearestFlag(t *testing.T) {
	flags := flagvalue.NewSet()
	for _, name := range []string{"to", "fill", "cvar-limit", "cost-bps", "seed", "seeds", "policy"} {
		flags.String(name, "", "")
	}
	for typed, want := range map[string]string{
		"cvar_limit": "cvar-limit", "limit": "cvar-limit", "COST": "cost-bps", "sed": "seed", "flil": "fill",
		"horizon": "", "file2": "", "no": "", "ost": "", "": "",
	} {
		if got := flagvalue.Nearest(flags, typed); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}

func TestTOMLAsNotepadSavesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := os.WriteFile(path, []byte("\ufefffrom = 2020-03-16\r\nhidden = [64, 32]\r\ncapital = 1e7\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := flagvalue.ReadTOML(path)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"from": "2020-03-16", "hidden": "64,32", "capital": "10000000"} {
		if got, err := flagvalue.Text(table[key]); got != want {
			t.Errorf("%s: got %q, %v", key, got, err)
		}
	}
}

func TestTOMLErrorsNameTheLineAndTheCause(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	for text, want := range map[string]string{
		`targets = "C:\Users\me\own.csv"`: "single quotes",
		"targets = “own.csv”":             "curly quotes",
		"seeds =\u00a03":                  "no-break space",
		"seed = 2":                        "already defined: keep one",
		"Date,Close":                      "must be a TOML file",
		"alpha = 5%":                      "percentages go in quotes",
		"short = True":                    "lower case",
		"hidden = [64,":                   "array",
	} {
		if err := os.WriteFile(path, []byte("seed = 1\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := flagvalue.ReadTOML(path); err == nil || !strings.Contains(err.Error(), ", line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
