//go:build !purego

package f32

import "golang.org/x/sys/cpu"

const instructionSet = "AVX2/FMA"

var vectorised = cpu.X86.HasAVX2 && cpu.X86.HasFMA
