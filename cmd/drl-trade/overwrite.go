package main

import "os"

// checkNotInput refuses to write a result over one of the files that it was made from.
func checkNotInput(path string, inputs []string) error {
	result, missing := os.Stat(path)
	for _, name := range inputs {
		if input, err := os.Stat(name); missing == nil && err == nil && os.SameFile(input, result) {
			return usagef("--out would overwrite %s, which is an input: choose another place", name)
		}
	}
	return nil
}
