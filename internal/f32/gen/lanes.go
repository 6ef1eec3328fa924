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

// wide is set while the AVX-512 kernels are written, from the same descriptions.
var wide bool

const wideLanes = 2 * lanes

func width() int {
	if wide {
		return wideLanes
	}
	return lanes
}

func newVector() vector {
	if wide {
		return ZMM()
	}
	return YMM()
}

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
	v := newVector()
	VXORPS(v, v, v)
	return v
}

func broadcast(m Mem) vector {
	v := newVector()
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

func signBits() vector { return constant(float32(math.Copysign(0, -1))) }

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
	VEXTRACTF128(U8(1), v.AsY(), other)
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
	sign, least := signBits(), constant(tiny)
	return func(v vector) {
		keep := YMM()
		VANDNPS(v, sign, keep)
		VCMPPS(notLess, least, keep, keep)
		VANDPS(keep, v, v)
	}
}

// raise sets v = max(v, floor). VMAXPS passes on a NaN only from its first operand.
func raise(v, floor vector) { VMAXPS(v, floor, v) }

// bySign returns negative in the lanes where u has its sign bit set, and otherwise positive.
func bySign(u, negative, positive vector) vector {
	chosen := newVector()
	if wide {
		signs := K()
		VPMOVD2M(u, signs)
		VBLENDMPS(negative, positive, signs, chosen)
	} else {
		VBLENDVPS(u, negative, positive, chosen)
	}
	return chosen
}
