package main

import (
	"context"
	"io"
	"os"
	"strconv"

	"github.com/drl-trade/drl-trade/market/classic"
	"github.com/drl-trade/drl-trade/market/env/bridge"
)

// cartPolePeer is a user's program in the scripts. It dies after reading as many bytes as its argument says.
func cartPolePeer() {
	bytes, _ := strconv.ParseInt(os.Args[1], 10, 64)
	in := &io.LimitedReader{R: os.Stdin, N: bytes}
	if bridge.Serve(context.Background(), in, mortal{in}, bridge.Host{Name: "Pole-v1", NewEnv: classic.CartPole}) != nil {
		os.Exit(3)
	}
}

type mortal struct{ in *io.LimitedReader }

func (m mortal) Write(line []byte) (int, error) {
	if m.in.N == 0 {
		return 0, io.ErrClosedPipe
	}
	return os.Stdout.Write(line)
}
