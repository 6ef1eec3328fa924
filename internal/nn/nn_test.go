package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/drl-trade/drl-trade/internal/approx"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/flat"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func normals(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x
}

// trainer repeats an update on one batch, under a loss that is linear in the outputs.
type trainer struct {
	net       *MLP
	optimiser *AdamW
	work      Workspace
	rng       *rand.Rand
	x, dOut   []float32
}

func newTrainer(c Config, rows int) *trainer {
	rng := seeded()
	net := New(c, rng)
	return &trainer{
		net: net, optimiser: NewAdamW(net, 1e-3, 1), rng: rng,
		x: normals(rng, rows*net.Inputs()), dOut: normals(rng, rows*net.Outputs()),
	}
}

func (tr *trainer) loss() float32 { return f32.Dot(tr.net.Forward(&tr.work, tr.x), tr.dOut) }

func (tr *trainer) update() {
	tr.net.SampleNoise(&tr.work, tr.rng)
	tr.net.Forward(&tr.work, tr.x)
	tr.net.Backward(&tr.work, tr.dOut, nil)
	tr.net.ClipGradients(1)
	tr.optimiser.Step(tr.net)
}

// differentiate takes finite differences of the loss by each of values. The
// loss is piecewise linear, so of the two one-sided slopes at least one crosses
// no kink and is exact; it keeps the one nearer to the claim.
func (tr *trainer) differentiate(values, claimed []float32) []float32 {
	const h = 1.0 / 256
	centre, slopes := tr.loss(), make([]float32, len(values))
	for i, v := range values {
		values[i] = v + h
		up := (tr.loss() - centre) / h
		values[i] = v - h
		down := (centre - tr.loss()) / h
		values[i], slopes[i] = v, up
		if math.Abs(float64(down-claimed[i])) < math.Abs(float64(up-claimed[i])) {
			slopes[i] = down
		}
	}
	return slopes
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, c := range []Config{
		{Sizes: []int{5, 3}},
		{Sizes: []int{3, 19, 9, 17, 2}},
		{Sizes: []int{4, 18, 5}, Noise: 0.5},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			tr := newTrainer(c, 3)
			tr.net.SampleNoise(&tr.work, tr.rng)
			tr.loss()
			dIn := make([]float32, len(tr.x))
			tr.net.Backward(&tr.work, tr.dOut, dIn)
			expectNear(t, "gradient", tr.net.Grads, tr.differentiate(tr.net.Params, tr.net.Grads), 1e-3)
			expectNear(t, "input gradient", dIn, tr.differentiate(tr.x, dIn), 1e-3)
		})
	}
}

func TestInputGradientLeavesGradsAlone(t *testing.T) {
	tr := newTrainer(Config{Sizes: []int{3, 20, 20, 2}}, 7)
	got, want := make([]float32, len(tr.x)), make([]float32, len(tr.x))
	tr.loss()
	tr.net.InputGradient(&tr.work, tr.dOut, got)
	expectNear(t, "gradient", tr.net.Grads, make([]float32, len(tr.net.Grads)), 0)
	tr.net.Backward(&tr.work, tr.dOut, want)
	expectNear(t, "input gradient", got, want, 0)
}

func TestReadersShareANetworkAndAgreeToTheBit(t *testing.T) {
	const rows = 11
	tr := newTrainer(Config{Sizes: []int{12, 64, 64, 140}}, rows)
	want := slices.Collect(slices.Chunk(tr.net.Forward(&tr.work, tr.x), 140))
	var readers sync.WaitGroup
	for row := range rows {
		readers.Go(func() {
			if !slices.Equal(tr.net.Forward(new(Workspace), tr.x[row*12:][:12]), want[row]) {
				t.Errorf("row %d differs when taken alone", row)
			}
		})
	}
	readers.Wait()
}

func TestNoiseHasTheStatedSpreadAndClears(t *testing.T) {
	// An output is the mean plus (0.5/√4)·f·(1 + Σ of 4 factors), and a factor's
	// variance is E|z| = √(2/π).
	factor := math.Sqrt(2 / math.Pi)
	want := 0.25 * 0.25 * factor * (1 + 4*factor)

	const draws = 20000
	rng, x := seeded(), []float32{1, 1, 1, 1}
	m := New(Config{Sizes: []int{4, 1}, Noise: 0.5}, rng)
	var w Workspace
	mean, variance := m.Forward(&w, x)[0], 0.0
	for range draws {
		m.SampleNoise(&w, rng)
		gap := float64(m.Forward(&w, x)[0] - mean)
		variance += gap * gap / draws
	}
	if !approx.Equal(variance/want, 1, 0.05) {
		t.Errorf("variance %g, want %g", variance, want)
	}
	expectNear(t, "output without noise", m.Forward(new(Workspace), x), []float32{mean}, 0)
}

func TestDecayShrinksOnlyWeights(t *testing.T) {
	m := New(Config{Sizes: []int{3, 5, 2}, Noise: 0.5}, seeded())
	want := m.Clone()
	for _, layer := range want.Layers() {
		f32.Affine(layer.Weights, layer.Weights, 1-0.01*5, 0)
	}
	NewAdamW(m, 0.01, 5).Step(m)
	expectNear(t, "parameter", m.Params, want.Params, 1e-7)
}

func TestFollowAverages(t *testing.T) {
	c := Config{Sizes: []int{1, 1}}
	target, online := New(c, nil), New(c, nil)
	copy(target.Params, []float32{4, 0})
	copy(online.Params, []float32{0, 8})
	target.Follow(online, 0.25)
	expectNear(t, "parameter", target.Params, []float32{3, 2}, 0)
}

func TestTrainingResumesExactly(t *testing.T) {
	c := Config{Sizes: []int{4, 9, 3}}
	first, second := newTrainer(c, 5), newTrainer(c, 5)
	for range 3 {
		first.update()
	}
	copy(second.net.Params, first.net.Params)
	copy(second.optimiser.Mean, first.optimiser.Mean)
	copy(second.optimiser.Square, first.optimiser.Square)
	second.optimiser.Steps = first.optimiser.Steps
	first.update()
	second.update()
	expectNear(t, "parameter", second.net.Params, first.net.Params, 0)
}

func TestTheNormRevealsNaN(t *testing.T) {
	tr := newTrainer(Config{Sizes: []int{4, 9, 3}}, 5)
	tr.x[6] = float32(math.NaN())
	tr.loss()
	tr.net.Backward(&tr.work, tr.dOut, nil)
	if norm := tr.net.ClipGradients(1); !math.IsNaN(norm) {
		t.Errorf("norm %g, want NaN", norm)
	}
}

func TestAnUpdateAllocatesNothing(t *testing.T) {
	tr := newTrainer(Config{Sizes: []int{12, 64, 70, 141}, Noise: 0.5}, 32)
	allocations := testing.AllocsPerRun(3, func() {
		tr.update()
		tr.net.Forward(&tr.work, tr.x[:12])
	})
	if allocations != 0 {
		t.Errorf("%g allocations an update", allocations)
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, c := range []struct {
		rows  int
		sizes []int
	}{{128, []int{12, 64, 64, 140}}, {64, []int{4, 64, 64, 2}}, {64, []int{4, 256, 256, 102}}} {
		b.Run(fmt.Sprint(c), func(b *testing.B) {
			tr := newTrainer(Config{Sizes: c.sizes}, c.rows)
			for b.Loop() {
				tr.update()
			}
		})
	}
}

func TestBlocksAgreeWithTheWholeLayer(t *testing.T) {
	const size, blocks = 19, 4
	for rows, noise := range map[int]float32{21: 0, 22: 0.5, leastPrunedRows: 0} {
		tr := newTrainer(Config{Sizes: []int{5, 12, 40, size * blocks}, Noise: noise}, rows)
		silence(tr.net)
		tr.net.SampleNoise(&tr.work, tr.rng)
		taken, picks, masked := NewBlocks(blocks, size, rows), make([]int, rows), make([]float32, len(tr.dOut))
		for row := range rows {
			picks[row] = row % 3 // No row takes the last.
			copy(flat.Row(masked, row*blocks+picks[row], size), flat.Row(tr.dOut, row*blocks+picks[row], size))
		}
		whole := slices.Clone(tr.net.Forward(&tr.work, tr.x))
		tr.net.Backward(&tr.work, masked, nil)
		grads := slices.Clone(tr.net.Grads)
		tr.net.Backward(&tr.work, tr.dOut, nil)

		out, shares, averages := tr.net.ForwardHidden(&tr.work, tr.x), normals(tr.rng, size), make([]float32, rows*blocks)
		clear(out)
		taken.Pick(picks)
		tr.net.ForwardBlocks(&tr.work, taken)
		var averaged Layer
		tr.net.AverageBlocks(&tr.work, &averaged, blocks, shares)
		tr.net.ForwardThrough(&tr.work, averages, averaged)
		for row, block := range picks {
			if got, want := taken.Of(out, row, block), flat.Row(whole, row*blocks+block, size); !slices.Equal(got, want) {
				t.Fatalf("row %d has the outputs %g, want %g", row, got, want)
			}
			copy(taken.Of(tr.dOut, row, block), flat.Row(masked, row*blocks+block, size))
		}
		tr.net.BackwardBlocks(&tr.work, tr.dOut, taken)
		for i, got := range averages {
			if want := f32.Dot(whole[i*size:][:size], shares); !approx.Equal(float64(got), float64(want), 1e-4) {
				t.Fatalf("average %d is %g, want %g", i, got, want)
			}
		}
		for i, got := range tr.net.Grads {
			if !approx.Equal(float64(got), float64(grads[i]), 1e-4) {
				t.Fatalf("gradient %d is %g, want %g", i, got, grads[i])
			}
		}
	}
}

// silence keeps most units of the last hidden layer from firing.
func silence(m *MLP) {
	biases := m.Layers()[m.depth()-2].Biases
	for unit := range biases {
		if unit%5 < 3 {
			biases[unit] = -100
		}
	}
}

// A row alone is never pruned, and a batch's gradient is the sum of its rows'.
func TestPruningChangesNoResult(t *testing.T) {
	const rows, inputs = 2 * leastPrunedRows, 5
	for _, outputs := range []int{3, leastPrunedOutputs + 1} {
		tr := newTrainer(Config{Sizes: []int{inputs, 12, 20, 40, outputs}, Noise: 0.5}, rows)
		tr.net.SampleNoise(&tr.work, tr.rng)
		silence(tr.net)
		var wantOut []float32
		want, wantIn, gotIn := make([]float32, len(tr.net.Grads)), make([]float32, len(tr.x)), make([]float32, len(tr.x))
		for row := range rows {
			wantOut = append(wantOut, tr.net.Forward(&tr.work, flat.Row(tr.x, row, inputs))...)
			tr.net.Backward(&tr.work, flat.Row(tr.dOut, row, outputs), flat.Row(wantIn, row, inputs))
			for i, slope := range tr.net.Grads {
				want[i] += slope
				tr.net.Grads[i] = 1
			}
		}
		expectNear(t, "outputs", tr.net.Forward(&tr.work, tr.x), wantOut, 1e-6)
		if tr.net.Backward(&tr.work, tr.dOut, gotIn); !tr.work.pruning.on && f32.Kernels() != "portable" {
			t.Fatal("no unit is left out")
		}
		expectNear(t, "gradients", tr.net.Grads, want, 1e-5)
		expectNear(t, "gradients by the inputs", gotIn, wantIn, 1e-6)
	}
}

func TestARowMayPickSeveralBlocks(t *testing.T) {
	const rows, size, blocks, each = 9, 8, 3, 4
	tr := newTrainer(Config{Sizes: []int{5, 12, size * blocks}}, rows)
	whole, wanted, picks := slices.Clone(tr.net.Forward(&tr.work, tr.x)), NewBlocks(blocks, size, rows), make([]int, rows*each)
	for range 20 {
		for i := range picks {
			picks[i] = tr.rng.IntN(blocks)
		}
		out := tr.net.ForwardHidden(&tr.work, tr.x)
		clear(out)
		wanted.Pick(picks)
		tr.net.ForwardBlocks(&tr.work, wanted)
		for i, block := range picks {
			if got, want := wanted.Of(out, i/each, block), flat.Row(whole, i/each*blocks+block, size); !slices.Equal(got, want) {
				t.Fatalf("picks %v: row %d has the outputs %g, want %g", picks, i/each, got, want)
			}
		}
	}
}
