package scenario

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inParallel does n jobs, each of which must write to a place of its own.
func inParallel(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { job(i); return nil })
	}
	_ = group.Wait() // No job fails.
}
