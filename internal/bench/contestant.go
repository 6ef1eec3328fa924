//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// contestant is a process that reads jobs, one JSON object a line, and answers
// each with its updates a CPU second. It idles while the others run.
type contestant struct {
	name    string
	process *exec.Cmd
	jobs    io.WriteCloser
	rates   *json.Decoder
}

func startContestant(name string, command ...string) (*contestant, error) {
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	jobs, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	rates, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	return &contestant{name, process, jobs, json.NewDecoder(rates)}, nil
}

func (c *contestant) rate(j job) (rate float64, err error) {
	if err = json.NewEncoder(c.jobs).Encode(j); err == nil {
		err = c.rates.Decode(&rate)
	}
	if err != nil {
		return 0, fmt.Errorf("%s gave no rate for %s: %w", c.name, j.Agent, err)
	}
	return rate, nil
}

// stop ignores errors: one that matters has already spoilt a rate.
func (c *contestant) stop() {
	_ = c.jobs.Close()
	_ = c.process.Wait()
}
