//go:build (amd64 || arm64) && !purego

package f32

//go:generate go run -C gen . -out kernels_amd64.s

// These kernels check no bounds. Those with a twin take the twin's arguments.

// stripSIMD fills a strip of stripWidth columns.
//
//go:noescape
func stripSIMD(s *strip)

// narrowSIMD fills a strip of narrowWidth columns.
//
//go:noescape
func narrowSIMD(s *strip)

// rowSIMD fills a strip of one row and rowWidth columns.
//
//go:noescape
func rowSIMD(s *strip)

// stageSIMD sets panel[k][j] = src[k·srcRow+j] for all j, and k < depth.
//
//go:noescape
func stageSIMD(panel, src *float32, srcRow, depth int)

// transposeSIMD sets panel[k][j] = src[j·srcRow+k] for j < 8 and k < depth,
// which is a multiple of 4.
//
//go:noescape
func transposeSIMD(panel, src *float32, srcRow, depth int)

// shuffleSIMD applies the shuffles to each of one or more rows. It goes in order,
// so that each overwrites what the one before wrote in excess.
//
//go:noescape
func shuffleSIMD(dst, src *float32, dstRow, srcRow, rows int, shuffles []shuffle)

//go:noescape
func dotSIMD(x, y []float32) float32

//go:noescape
func affineSIMD(dst, x []float32, scale, shift float32)

//go:noescape
func addScaledSIMD(dst, x []float32, scale float32)

//go:noescape
func copySignSIMD(dst, x, y []float32)

//go:noescape
func addProductSIMD(dst, x, y []float32)

//go:noescape
func approachSIMD(dst, goal []float32, fraction float32)

//go:noescape
func gateSIMD(grad, output []float32)

//go:noescape
func adamSIMD(params, grads, mean, square []float32, s *AdamStep)

//go:noescape
func quantileSIMD(grad, estimates, levels, targets, weights []float32, kappa, scale float32) float32

//go:noescape
func pullSIMD(grad, estimates, levels, targets, weights []float32, kappa, scale float32)

// peakSIMD returns the largest element of x.
//
//go:noescape
func peakSIMD(x []float32) float32

//go:noescape
func expSIMD(dst, x []float32, peak float32) float32

// spinSIMD runs rounds of independent multiply-adds on registers, and returns
// how many operations a round has.
func spinSIMD(rounds int) (flops int)
