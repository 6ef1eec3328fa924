//go:build amd64 && !purego

package f32

import "golang.org/x/sys/cpu"

// wide turns on the AVX-512 kernels, which give the same bits as their AVX2 namesakes.
var wide = vectorised && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL

// broad is true where broadSIMD exists. It loads less for each multiply-add than stripSIMD.
const broad = true

// broadSIMD fills a strip of broadWidth columns.
//
//go:noescape
func broadSIMD(s *strip)

// stripWide fills a strip of wideWidth columns.
//
//go:noescape
func stripWide(s *strip)

//go:noescape
func quantileWide(grad, estimates, levels, targets, weights []float32, kappa, scale float32) float32

//go:noescape
func pullWide(grad, estimates, levels, targets, weights []float32, kappa, scale float32)

func spinWide(rounds int) (flops int)
