// Package flat works on matrices that are laid out in one slice, row after row.
package flat

import "slices"

// Row returns one row of a matrix.
func Row[T any](matrix []T, row, columns int) []T { return matrix[row*columns:][:columns] }

// Resized returns n elements, in the memory of buffer where they fit.
func Resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
