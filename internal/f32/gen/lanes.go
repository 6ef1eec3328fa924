package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	floatBytes  = 4
	vectorBytes = lanes * floatBytes
)

// These repeat the constants of package f32, which explains them.
const (
	tiny          = 1e-12
	leastSquare   = 1e-30
	leastExponent = -27
)

// Predicates of VCMPPS. The negated ones hold for NaN.
const (
	notEqual = U8(4)
	notLess  = U8(5)
)

type vector = reg.VecVirtual

func begin(name string) {
	Implement(name)
	Attributes(NOSPLIT)
}

func end() {
	VZEROUPPER()
	RET()
}

func integer(c gotypes.Component) reg.Register { return Load(c, GP64()) }

func base(slice string) reg.Register { return integer(Param(slice).Base()) }

func length(slice string) reg.Register { return integer(Param(slice).Len()) }

// stride loads a count of floats as a count of bytes.
func stride(c gotypes.Component) reg.Register {
	r := integer(c)
	SHLQ(U8(2), r)
	return r
}

func duplicate(r reg.Register) reg.Register {
	d := GP64()
	MOVQ(r, d)
	return d
}

func zero() vector {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func broadcast(m Mem) vector {
	v := YMM()
	VBROADCASTSS(m, v)
	return v
}

func scalar(c gotypes.Component) vector {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return broadcast(resolved.Addr)
}

var constants = map[uint32]Mem{}

func constant(value float32) vector {
	bits := math.Float32bits(value)
	if _, ok := constants[bits]; !ok {
		constants[bits] = ConstData(fmt.Sprintf("f%08x", bits), U32(bits))
	}
	return broadcast(constants[bits])
}

// window slides over eight set lanes and eight clear ones, to mask a tail.
var window = func() Mem {
	table := GLOBL("window", RODATA|NOPTR)
	for i := range lanes {
		DATA(i*floatBytes, U32(math.MaxUint32))
	}
	for i := range lanes {
		DATA(vectorBytes+i*floatBytes, U32(0))
	}
	return table
}()

// cursor is a place in equally long slices. At their tail it has a mask, and
// the lanes beyond the end load as zero and are not stored.
type cursor struct {
	name  string
	index reg.Register
	mask  vector
}

func (c cursor) at(slice reg.Register) Mem {
	return Mem{Base: slice, Index: c.index, Scale: floatBytes}
}

func (c cursor) load(slice reg.Register) vector {
	v := YMM()
	if c.mask == nil {
		VMOVUPS(c.at(slice), v)
	} else {
		VMASKMOVPS(c.at(slice), c.mask, v)
	}
	return v
}

func (c cursor) store(v vector, slice reg.Register) {
	if c.mask == nil {
		VMOVUPS(v, c.at(slice))
	} else {
		VMASKMOVPS(v, c.mask, c.at(slice))
	}
}

// accumulate adds to sum the lanes of v that lie within the slices.
func (c cursor) accumulate(v, sum vector) {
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
	w.by(lanes, body)
	NEGQ(w.left)
	JZ(LabelRef("done"))
	table, mask := GP64(), YMM()
	LEAQ(window, table)
	VMOVUPS(Mem{Base: table, Index: w.left, Scale: floatBytes, Disp: vectorBytes}, mask)
	body(cursor{name: "tail", index: w.index, mask: mask})
	Label("done")
}

// whileAtLeast emits a loop that takes n from count while it can.
func whileAtLeast(n int, count reg.Register, label string, body func()) {
	CMPQ(count, U8(n))
	JL(LabelRef(label + "_done"))
	Label(label)
	body()
	SUBQ(U8(n), count)
	CMPQ(count, U8(n))
	JGE(LabelRef(label))
	Label(label + "_done")
}

// repeat emits a loop that counts down from a positive count.
func repeat(count reg.Register, label string, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}

// returnFolded combines the lanes of v with op, and returns the result.
func returnFolded(op func(...Op), v vector) {
	x, other := v.AsX(), XMM()
	VEXTRACTF128(U8(1), v, other)
	op(other, x, x)
	VMOVHLPS(x, x, other)
	op(other, x, x)
	VMOVSHDUP(x, other)
	op(other, x, x)
	VZEROUPPER()
	Store(x, ReturnIndex(0))
	RET()
}

// flusher returns a function that clears the lanes smaller than tiny.
func flusher() func(vector) {
	sign, least := constant(float32(math.Copysign(0, -1))), constant(tiny)
	return func(v vector) {
		keep := YMM()
		VANDNPS(v, sign, keep)
		VCMPPS(notLess, least, keep, keep)
		VANDPS(keep, v, v)
	}
}

// raise sets v = max(v, floor). VMAXPS passes on a NaN only from its first operand.
func raise(v, floor vector) { VMAXPS(v, floor, v) }
