package f32

import (
	"math"
	"slices"
)

// The vector product fills c one strip of columns at a time. The columns of b
// that a strip needs are first staged in a panel that stays in the L1 cache,
// so one kernel serves all three products and no matrix is ever transposed as
// a whole. Every element of c is one chain of fused multiply-adds in the order
// of k, whichever kernel computes it: that is why a row's bits do not depend
// on its batch.
const (
	stripWidth  = 16
	narrowWidth = 8
	broadWidth  = stripWidth + narrowWidth
	wideWidth   = 2 * stripWidth
	rowWidth    = 64      // a lone row needs this many columns to keep the FMA units busy
	fewRows     = 6       // so few read b too seldom to repay staging it
	inPlaceSize = 64 * 64 // a b no larger stays in the L1 cache as it is
	panelDepth  = 128
	panelSize   = panelDepth * wideWidth
)

// strip is the argument of the product kernels. For each of its rows i and the
// kernel's columns j they set
//
//	c[i·cRow+j] = max(floor, start[i·startRow+j] + Σₖ a[i·aRow+k·aStep]·b[k·bRow+j]).
//
// One of aRow and aStep must be 1.
type strip struct {
	c, start, a, b                    *float32
	cRow, startRow, aRow, aStep, bRow int
	rows, depth                       int
	floor                             float32
}

var (
	zeros   [rowWidth]float32
	noFloor = float32(math.Inf(-1))
)

func (m *Multiplier) multiplySIMD(p *product) {
	if p.rows == 1 && p.cols >= rowWidth && !p.bTransposed {
		multiplyRow(p)
		return
	}
	if m.panel == nil {
		m.panel = make([]float32, panelSize)
	}
	if p.cols < narrowWidth {
		m.fillEdge(p)
		return
	}
	for col := 0; col < p.cols; {
		width := p.kernelWidth(p.cols - col)
		at := min(col, p.cols-width) // The last strip overlaps the one before it rather than falling short.
		m.fillStrip(p, at, width, p.c[at:], p.cRow, p.startAt(at))
		col += width
	}
}

// kernelWidth is that of the narrowest kernel that covers the columns left, or else of the widest that fits.
func (p *product) kernelWidth(left int) int {
	switch {
	case left <= narrowWidth || p.cols < stripWidth:
		return narrowWidth
	case left > stripWidth && wide && p.cols >= wideWidth:
		return wideWidth
	case left <= stripWidth || !broad || p.cols < broadWidth:
		return stripWidth
	case left > broadWidth && left <= wideWidth:
		return stripWidth // Two of these are quicker than a broad one and a narrow one.
	}
	return broadWidth
}

// multiplyRow reads b in place, since a lone row uses each element once.
func multiplyRow(p *product) {
	for col := 0; col < p.cols; col += rowWidth {
		at := min(col, p.cols-rowWidth)
		rowSIMD(&strip{
			c: &p.c[at], start: &p.startAt(at)[0], a: &p.a[0], b: &p.b[at],
			aStep: p.aStep, bRow: p.bRow, rows: 1, depth: p.depth, floor: p.floor(),
		})
	}
}

// fillEdge computes a few columns in scratch memory, where the kernel has room for its full width.
func (m *Multiplier) fillEdge(p *product) {
	var start [narrowWidth]float32
	copy(start[:], p.start)
	m.edge = slices.Grow(m.edge[:0], p.rows*narrowWidth)[:p.rows*narrowWidth]
	m.fillStrip(p, 0, p.cols, m.edge, narrowWidth, start[:])
	for j := range p.cols {
		for i := range p.rows {
			p.c[i*p.cRow+j] = m.edge[i*narrowWidth+j]
		}
	}
}

// fillStrip computes width columns of the product, from col on, into dst.
func (m *Multiplier) fillStrip(p *product, col, width int, dst []float32, dstRow int, start []float32) {
	s := strip{
		c: &dst[0], cRow: dstRow, start: &start[0], b: &m.panel[0], bRow: wideWidth,
		aRow: p.aRow, aStep: p.aStep, rows: p.rows, floor: noFloor,
	}
	for k := 0; k < p.depth; k += panelDepth {
		s.a, s.depth = &p.a[k*p.aStep], min(panelDepth, p.depth-k)
		if k+s.depth == p.depth {
			s.floor = p.floor()
		}
		if (p.rows <= fewRows || p.bRow*p.depth <= inPlaceSize) && !p.bTransposed && width >= narrowWidth {
			s.b, s.bRow = &p.b[k*p.bRow+col], p.bRow
		} else {
			m.fillPanel(p, k, col, s.depth, width)
		}
		switch {
		case width == wideWidth:
			stripWide(&s)
		case width == broadWidth:
			broadSIMD(&s)
		case width > narrowWidth:
			stripSIMD(&s)
		default:
			narrowSIMD(&s)
		}
		s.start, s.startRow = s.c, s.cRow // the next panel carries the sums on
	}
}

// fillPanel stages depth×width elements of b, from row k and column col on.
func (m *Multiplier) fillPanel(p *product, k, col, depth, width int) {
	for j := 0; j < width; j += stripWidth {
		panel := m.panel[j:]
		if p.bTransposed {
			stageTransposed(panel, p.b[(col+j)*p.bRow+k:], p.bRow, depth, min(stripWidth, width-j))
		} else {
			stage(panel, p.b[k*p.bRow+col+j:], p.bRow, depth)
		}
	}
}

// stage sets panel[k][j] = src[k·srcRow+j]. Past the edge of a matrix that
// picks up its next row, in columns whose results nobody reads.
func stage(panel, src []float32, srcRow, depth int) {
	whole := depth
	for whole > 0 && (whole-1)*srcRow+stripWidth > len(src) {
		whole--
		copy(panel[whole*wideWidth:][:stripWidth], src[whole*srcRow:])
	}
	if whole > 0 {
		stageSIMD(&panel[0], &src[0], srcRow, whole)
	}
}

// stageTransposed sets panel[k][j] = src[j·srcRow+k].
func stageTransposed(panel, src []float32, srcRow, depth, width int) {
	j := 0
	for ; j+8 <= width && depth >= 4; j += 8 {
		transposeSIMD(&panel[j], &src[j*srcRow], srcRow, depth&^3)
		if last := depth - 4; depth%4 != 0 {
			transposeSIMD(&panel[last*wideWidth+j], &src[j*srcRow+last], srcRow, 4)
		}
	}
	for ; j < width; j++ {
		for k := range depth {
			panel[k*wideWidth+j] = src[j*srcRow+k]
		}
	}
}

func (p *product) startAt(col int) []float32 {
	if p.start == nil {
		return zeros[:]
	}
	return p.start[col:]
}

func (p *product) floor() float32 {
	if p.relu {
		return 0
	}
	return noFloor
}
