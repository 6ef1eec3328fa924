package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// window slides over sixteen set lanes and sixteen clear ones, to mask a tail.
var window = func() Mem {
	table := GLOBL("window", RODATA|NOPTR)
	for i := range wideLanes {
		DATA(i*floatBytes, U32(math.MaxUint32))
	}
	for i := range wideLanes {
		DATA((wideLanes+i)*floatBytes, U32(0))
	}
	return table
}()

// cursor is a place in equally long slices. At their tail it has a mask, and
// the lanes beyond the end load as zero and are not stored.
type cursor struct {
	name  string
	index reg.Register
	// ahead counts the vectors between the index and the place.
	ahead int
	mask  reg.Register
}

func (c cursor) at(slice reg.Register) Mem {
	return Mem{Base: slice, Index: c.index, Scale: floatBytes, Disp: c.ahead * width() * floatBytes}
}

func (c cursor) load(slice reg.Register) vector {
	v := newVector()
	switch {
	case c.mask == nil:
		VMOVUPS(c.at(slice), v)
	case wide:
		VMOVUPS_Z(c.at(slice), c.mask, v)
	default:
		VMASKMOVPS(c.at(slice), c.mask, v)
	}
	return v
}

func (c cursor) store(v vector, slice reg.Register) {
	switch {
	case c.mask == nil:
		VMOVUPS(v, c.at(slice))
	case wide:
		VMOVUPS(v, c.mask, c.at(slice))
	default:
		VMASKMOVPS(v, c.mask, c.at(slice))
	}
}

// accumulate adds to sum the lanes of v that lie within the slices. A wide
// vector is added half by half, which rounds as two ordinary ones do.
func (c cursor) accumulate(v, sum vector) {
	if wide {
		if c.mask != nil {
			VMOVUPS_Z(v, c.mask, v)
		}
		upper := YMM()
		VEXTRACTF32X8(U8(1), v, upper)
		VADDPS(v.AsY(), sum.AsY(), sum.AsY())
		VADDPS(upper, sum.AsY(), sum.AsY())
		return
	}
	if c.mask != nil {
		VANDPS(c.mask, v, v)
	}
	VADDPS(v, sum, sum)
}

// walk is a pass over slices: the index reached and the elements left.
type walk struct{ index, left reg.Register }

func along(slice string) walk {
	w := walk{GP64(), length(slice)}
	XORQ(w.index, w.index)
	return w
}

// by emits a loop that takes n elements at a time while there are as many.
func (w walk) by(n int, body func(cursor)) {
	name := fmt.Sprintf("by%d", n)
	whileAtLeast(n, w.left, name, func() {
		body(cursor{name: name, index: w.index})
		ADDQ(U8(n), w.index)
	})
}

// each emits body twice: for whole vectors, and under a mask for the tail.
func (w walk) each(body func(cursor)) {
	w.by(width(), body)
	NEGQ(w.left)
	JZ(LabelRef("done"))
	body(cursor{name: "tail", index: w.index, mask: tailMask(w.left)})
	Label("done")
}

// inGroups is each for a body that takes up to most vectors at once. The tail is the last of its group.
func (w walk) inGroups(most int, body func([]cursor)) {
	group := func(name string, n int, mask reg.Register) {
		cursors := make([]cursor, n)
		for i := range cursors {
			cursors[i] = cursor{name: name, index: w.index, ahead: i}
		}
		cursors[n-1].mask = mask
		body(cursors)
	}
	w.by(most*width(), func(c cursor) { group(c.name, most, nil) })
	for whole := most - 1; whole >= 0; whole-- {
		exact, fewer := fmt.Sprint("exactly", whole), fmt.Sprint("under", whole)
		negated := GP64()
		MOVQ(U32(whole*width()), negated)
		SUBQ(w.left, negated)
		JG(LabelRef(fewer))
		JE(LabelRef(exact))
		group(fmt.Sprint("over", whole), whole+1, tailMask(negated))
		JMP(LabelRef("done"))
		Label(exact)
		if whole > 0 {
			group(exact, whole, nil)
		}
		JMP(LabelRef("done"))
		Label(fewer)
	}
	Label("done")
}

// operand is load, but leaves a whole vector in memory, where it takes up no register.
func (c cursor) operand(slice reg.Register) Op {
	if c.mask == nil {
		return c.at(slice)
	}
	return c.load(slice)
}

// tailMask sets the first lanes, given their number negated.
func tailMask(negated reg.Register) reg.Register {
	table, mask := GP64(), newVector()
	LEAQ(window, table)
	VMOVUPS(Mem{Base: table, Index: negated, Scale: floatBytes, Disp: wideLanes * floatBytes}, mask)
	if !wide {
		return mask
	}
	bits := K()
	VPMOVD2M(mask, bits)
	return bits
}
