//go:build !purego

package f32

const instructionSet = "NEON"

// Go requires NEON of every arm64 processor.
var vectorised = true
