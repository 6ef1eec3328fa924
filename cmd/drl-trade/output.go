package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/internal/show"
)

func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Flags().GetBool("json")
	return asJSON
}

// note tells the user something on standard error, apart from the results.
func note(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), show.Printable(fmt.Sprintf(format, args...)))
}

// commandLine is this run's command, safe to paste into a shell.
func commandLine() string { return "drl-trade " + show.Command(os.Args[1:]...) }
