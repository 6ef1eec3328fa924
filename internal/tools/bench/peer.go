//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// peer is a process that reads jobs, one JSON object a line, and answers
// each with its updates a CPU second. It idles while the others run.
type peer struct {
	name    string
	process *exec.Cmd
	jobs    io.WriteCloser
	rates   *json.Decoder
}

func startPeer(name, python, script string, args ...string) (*peer, error) {
	process := exec.Command(python, append([]string{script}, args...)...)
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
	return &peer{name, process, jobs, json.NewDecoder(rates)}, nil
}

func (p *peer) rate(j job) (rate float64, err error) {
	if err = json.NewEncoder(p.jobs).Encode(j); err == nil {
		err = p.rates.Decode(&rate)
	}
	if err != nil {
		return 0, fmt.Errorf("%s gave no rate for %s: %w", p.name, j.Agent, err)
	}
	return rate, nil
}

// stop ignores errors: one that matters has already spoilt a rate.
func (p *peer) stop() {
	_ = p.jobs.Close()
	_ = p.process.Wait()
}
