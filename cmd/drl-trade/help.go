package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/drl-trade/drl-trade/internal/flagvalue"
	"github.com/drl-trade/drl-trade/internal/show"
)

const (
	groupAnnotation = "group"
	generalGroup    = "Flags"
)

// addFlags gives a command some flags, which its help lists under a title.
func addFlags(cmd *cobra.Command, title string, flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) { _ = flags.SetAnnotation(flag.Name, groupAnnotation, []string{title}) })
	cmd.Flags().SortFlags = false
	cmd.Flags().AddFlagSet(flags)
}

// checkHelpTopics makes "help" refuse a command that does not exist.
func checkHelpTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		if found, _, _ := root.Find(topic); found == root {
			return noUnknownCommand(root, topic)
		}
		return nil
	}
}

func printUsage(cmd *cobra.Command) error {
	out := cmd.OutOrStderr()
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(out, "Usage:\n  %s COMMAND [flags]\n\nCommands:\n", cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(out, "  %-12s%s\n", sub.Name(), sub.Short)
			}
		}
	} else {
		fmt.Fprintf(out, "Usage:\n  %s\n", cmd.UseLine())
	}
	if cmd.HasExample() {
		fmt.Fprintf(out, "\nExamples:\n%s\n", cmd.Example)
	}
	titles, groups := flagGroups(cmd)
	for _, title := range titles {
		fmt.Fprintf(out, "\n%s:\n%s", title, groups[title].FlagUsagesWrapped(show.Width))
	}
	return nil
}

func flagGroups(cmd *cobra.Command) (titles []string, groups map[string]*pflag.FlagSet) {
	titles, groups = []string{generalGroup}, map[string]*pflag.FlagSet{generalGroup: flagvalue.NewSet()}
	cmd.InheritedFlags() // It merges them into Flags.
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		title := strings.Join(flag.Annotations[groupAnnotation], "")
		if title == "" {
			title = generalGroup
		}
		if !slices.Contains(titles, title) {
			titles, groups[title] = append(titles, title), flagvalue.NewSet()
		}
		groups[title].AddFlag(flag)
	})
	return titles, groups
}
