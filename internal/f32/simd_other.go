//go:build !(amd64 || arm64) || purego

package f32

const instructionSet = ""

var vectorised = false

// Nothing calls these, but the code that would must compile.

func stripSIMD(*strip)                                           {}
func narrowSIMD(*strip)                                          {}
func rowSIMD(*strip)                                             {}
func stageSIMD(_, _ *float32, _, _ int)                          {}
func transposeSIMD(_, _ *float32, _, _ int)                      {}
func shuffleSIMD(_, _ *float32, _, _, _ int, _ []shuffle)        {}
func dotSIMD(_, _ []float32) float32                             { return 0 }
func affineSIMD(_, _ []float32, _, _ float32)                    {}
func addScaledSIMD(_, _ []float32, _ float32)                    {}
func copySignSIMD(_, _, _ []float32)                             {}
func addProductSIMD(_, _, _ []float32)                           {}
func approachSIMD(_, _ []float32, _ float32)                     {}
func gateSIMD(_, _ []float32)                                    {}
func adamSIMD(_, _, _, _ []float32, _ *AdamStep)                 {}
func quantileSIMD(_, _, _, _, _ []float32, _, _ float32) float32 { return 0 }
func pullSIMD(_, _, _, _, _ []float32, _, _ float32)             {}
func peakSIMD([]float32) float32                                 { return 0 }
func expSIMD(_, _ []float32, _ float32) float32                  { return 0 }
func spinSIMD(int) int                                           { return 0 }
