package f32

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestColumnsAreGatheredAndScattered(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var c Columns
	for range 500 {
		width, share := lanes*(1+rng.IntN(6)), rng.Float32()
		marks, zeros := make([]float32, width), width
		for j := range marks {
			if rng.Float32() < share {
				marks[j], zeros = nan, zeros-1
			}
		}
		fewer := c.ChooseNonzero(marks)
		if fewer != (vectorised && lanes <= zeros && zeros < width) || fewer && c.Len() != width-zeros/lanes*lanes {
			t.Fatalf("with %d zeros of %d, fewer is %t and %d are chosen", zeros, width, fewer, c.Len())
		}
		if fewer {
			matrix := random(rng, (1+rng.IntN(4))*width)
			wantSameByRows(t, &c, matrix, roundTrip(t, &c, marks, matrix))
		}
	}
}

// roundTrip gives a matrix that has been gathered and scattered.
func roundTrip(t *testing.T, c *Columns, marks, matrix []float32) []float32 {
	const guard = 3e30
	room, guarded := slices.Repeat([]float32{guard}, len(matrix)+lanes+1), slices.Repeat([]float32{guard}, len(matrix)+1)
	chosen, back := c.Gather(room, matrix), guarded[:len(matrix):len(matrix)]
	if c.Scatter(back, chosen); room[len(chosen)+lanes] != guard || guarded[len(matrix)] != guard {
		t.Fatalf("marks %v: a shuffle wrote too far", marks)
	}
	for i, v := range back {
		if v != matrix[i] && (v != 0 || marks[i%len(marks)] != 0) {
			t.Fatalf("marks %v: element %d came back as %g, not %g", marks, i, v, matrix[i])
		}
	}
	if kept := slices.DeleteFunc(slices.Clone(back), func(v float32) bool { return v == 0 }); !slices.Equal(kept, chosen) {
		t.Fatalf("marks %v: gathered %v, want %v", marks, chosen, kept)
	}
	return back
}

func wantSameByRows(t *testing.T, c *Columns, matrix, want []float32) {
	transposed := func(m []float32) []float32 {
		width, turned := len(c.chosen), make([]float32, len(m))
		for i, v := range m {
			turned[i%width*len(m)/width+i/width] = v
		}
		return turned
	}
	back := slices.Repeat([]float32{1}, len(matrix))
	if c.ScatterRows(back, c.GatherRows(nil, transposed(matrix))); !slices.Equal(back, transposed(want)) {
		t.Fatalf("by rows it came back as %v, want %v", back, transposed(want))
	}
}
