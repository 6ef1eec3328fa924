// Package f32 holds the float32 kernels that training spends its time in.
//
// Each kernel has a portable twin in Go, which defines it, and vector
// versions for AVX2/FMA and NEON, chosen at run time; the two busiest have one
// for AVX-512 too. They agree up to rounding; on one machine a kernel always
// gives the same bits. Matrices are flat and row-major. A slice that is too
// short is a programming error, and panics. The package imports nothing of ours.
package f32
