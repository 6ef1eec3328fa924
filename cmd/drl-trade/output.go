package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/drl-trade/drl-trade/internal/show"
)

func wantsJSON(cmd *cobra.Command) bool {
	asJSON, _ := cmd.Flags().GetBool("json")
	return asJSON
}

func writeJSON(w io.Writer, value any) error { return show.JSON(w, value) }

// note tells the user something on standard error, apart from the results.
func note(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), show.Printable(fmt.Sprintf(format, args...)))
}

// commandLine is this run's command, safe to paste into a shell.
func commandLine() string { return "drl-trade " + show.Command(os.Args[1:]...) }
