package f32

import "slices"

// lanes is how many columns one shuffle moves.
const lanes = 8

// Columns is a choice among the columns of matrices that are equally wide. Its zero value is ready.
type Columns struct {
	width           int
	chosen          []int
	gather, scatter []shuffle
}

// A shuffle sets dst[to+j] = src[from+picks[j]], or to zero where that pick is −1.
type shuffle struct {
	picks    [lanes]int32
	from, to int
}

// ChooseNonzero takes the columns in which a row is not zero, and as many others as fill
// the last vector. It reports whether any are left out, which needs a row of whole vectors.
func (c *Columns) ChooseNonzero(row []float32) (fewer bool) {
	zeros := 0
	for _, v := range row {
		if v == 0 {
			zeros++
		}
	}
	if len(row)%lanes != 0 || zeros < lanes || zeros == len(row) {
		return false
	}
	c.width, c.chosen = len(row), slices.Grow(c.chosen[:0], len(row))
	c.gather, c.scatter = slices.Grow(c.gather[:0], len(row)/lanes), slices.Grow(c.scatter[:0], len(row)/lanes)
	spare := zeros % lanes
	for first := 0; first < len(row); first += lanes {
		in, out := shuffle{from: first, to: c.Len()}, shuffle{from: c.Len(), to: first}
		for j, v := range row[first:][:lanes] {
			if v == 0 {
				if spare--; spare < 0 {
					out.picks[j] = -1
					continue
				}
			}
			in.picks[c.Len()-in.to], out.picks[j] = int32(j), int32(c.Len()-in.to)
			c.chosen = append(c.chosen, first+j)
		}
		c.gather, c.scatter = append(c.gather, in), append(c.scatter, out)
	}
	return true
}

// Len counts the columns chosen.
func (c *Columns) Len() int { return len(c.chosen) }

// Room gives a matrix of the chosen columns of so many rows, in the memory of buffer where it fits.
// A shuffle may touch one vector past its end.
func (c *Columns) Room(buffer []float32, rows int) []float32 {
	return slices.Grow(buffer[:0], rows*c.width+lanes)[:rows*c.Len()]
}

// Gather returns the chosen columns of a matrix, in the memory of buffer where they fit.
func (c *Columns) Gather(buffer, matrix []float32) []float32 {
	rows := len(matrix) / c.width
	chosen := c.Room(buffer, rows)
	shuffleRows(chosen[:len(chosen)+lanes], matrix, c.Len(), c.width, rows, c.gather)
	return chosen
}

// Scatter undoes Gather, with zeros in the other columns. The chosen ones must come from Gather or Room.
func (c *Columns) Scatter(matrix, chosen []float32) {
	rows := len(matrix) / c.width
	shuffleRows(matrix, chosen[:rows*c.Len()+lanes], c.width, c.Len(), rows, c.scatter)
}

// GatherRows is Gather for a matrix that has a row for each column.
func (c *Columns) GatherRows(buffer, matrix []float32) []float32 {
	size := len(matrix) / c.width
	chosen := c.Room(buffer, size)
	for i, row := range c.chosen {
		copy(chosen[i*size:][:size], matrix[row*size:])
	}
	return chosen
}

// ScatterRows undoes GatherRows, with zeros in the other rows.
func (c *Columns) ScatterRows(matrix, chosen []float32) {
	size, done := len(matrix)/c.width, 0
	for i, row := range c.chosen {
		clear(matrix[done : row*size])
		done = row*size + copy(matrix[row*size:], chosen[i*size:][:size])
	}
	clear(matrix[done:])
}

// shuffleRows goes in order, so that each shuffle overwrites what the one before wrote in excess.
func shuffleRows(dst, src []float32, dstRow, srcRow, rows int, shuffles []shuffle) {
	if vectorised && rows > 0 {
		shuffleSIMD(&dst[0], &src[0], dstRow, srcRow, rows, shuffles)
		return
	}
	for i := range rows {
		for _, s := range shuffles {
			to, from := dst[i*dstRow+s.to:][:lanes], src[i*srcRow+s.from:][:lanes]
			for j, pick := range s.picks {
				if to[j] = 0; pick >= 0 {
					to[j] = from[pick]
				}
			}
		}
	}
}
