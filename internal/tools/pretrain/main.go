// Command pretrain rebuilds the weights of the pretrained forecaster from simulated
// markets. It reads no file. One seed gives the same bits on one kind of processor.
package main

import (
	"bytes"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

const (
	// Each round draws fresh examples, and learns from each of them once.
	roundExamples = 250_000
	batchSize     = 500
	firstRate     = 0.003
)

func main() {
	out := flag.String("out", "risk/forecast/pretrained/weights.bin", "the file to write")
	seed := flag.Uint64("seed", 1, "the seed of the markets and of the first weights")
	rounds := flag.Int("rounds", 160, "the rounds of training, each on new markets")
	flag.Parse()
	if err := run(*out, *seed, *rounds); err != nil {
		log.Fatal(err)
	}
}

func run(out string, seed uint64, rounds int) error {
	rng := rand.New(rand.NewPCG(seed, 0))
	learner := pretrained.NewLearner(rng)
	var examples []pretrained.Example
	steps, step := rounds*roundExamples/batchSize, 0
	for range rounds {
		for examples = examples[:0]; len(examples) < roundExamples; {
			var err error
			if examples, err = appendMarket(examples, rng); err != nil {
				return err
			}
		}
		rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for batch := range slices.Chunk(examples[:roundExamples], batchSize) {
			learner.Step(batch, firstRate*(1-float64(step)/float64(steps)))
			step++
		}
	}
	var weights bytes.Buffer
	if err := learner.Save(&weights); err != nil {
		return err
	}
	return os.WriteFile(out, weights.Bytes(), 0o644)
}
