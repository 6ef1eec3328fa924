package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/internal/safefile"
)

// checkFolder fails if something that is no folder stands at a folder's path, or above it.
func checkFolder(folder string) error {
	for path := filepath.Clean(folder); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		} else if err == nil {
			return fmt.Errorf("cannot write in %s: %s is not a folder", folder, path)
		}
	}
	return nil
}

// checkModelPath refuses, before any training, a path where a model cannot go or would destroy another kind of file.
func checkModelPath(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return checkFolder(filepath.Dir(path))
	case info.IsDir():
		return usagef("--model %s is a folder: name a file", path)
	case agents.IsArchive(path):
		// A checkpoint, or another program's weights, starts just as a model does.
		if _, err := agents.LoadModel(path); errors.Is(err, agents.ErrForeign) {
			return usagef("--model %s would overwrite a file that is not a drl-trade model: choose another name", path)
		}
	case info.Size() > 0:
		return usagef("--model %s would overwrite a file that is not a model: choose another name", path)
	}
	return nil
}

// checkResults refuses, before any work, a folder that cannot take the results or where they would replace an input.
func checkResults(folder string, names, inputs []string) error {
	if folder == "" {
		return nil
	}
	if err := checkFolder(folder); err != nil {
		return err
	}
	for _, name := range names {
		if err := checkNotInput(filepath.Join(folder, name), inputs); err != nil {
			return err
		}
	}
	return nil
}

// checkNotInput refuses to write a result over one of the files that it was made from.
func checkNotInput(path string, inputs []string) error {
	if input, found := safefile.Endangered(path, inputs); found {
		return usagef("--out would overwrite %s, which is an input: choose another place", input)
	}
	return nil
}
