//go:build !amd64 || purego

package f32

var wide = false

const broad = false

// Nothing calls these, but the code that would must compile.

func broadSIMD(*strip)                                           {}
func stripWide(*strip)                                           {}
func quantileWide(_, _, _, _, _ []float32, _, _ float32) float32 { return 0 }
func pullWide(_, _, _, _, _ []float32, _, _ float32)             {}
func spinWide(int) int                                           { return 0 }
