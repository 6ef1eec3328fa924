package main

import "github.com/spf13/cobra"

func (o *trainOptions) runEnv(*cobra.Command) error {
	return usagef("unknown task %q", o.env)
}
