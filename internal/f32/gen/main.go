// Gen writes the amd64 kernels that package f32 declares in simd.go and
// wide.go. It is a module of its own so that building the product does not
// need avo. Run it with go generate ./internal/f32.
package main

import (
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	// Types and signatures come from f32, which only its own module can load.
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	Package(".")
	ConstraintExpr("!purego")

	stripKernel("stripSIMD", 2, 6, 5, 4, 3, 2, 1)
	stripKernel("broadSIMD", 3, 4, 3, 2, 1)
	stripKernel("narrowSIMD", 1, 8, 6, 4, 2, 1)
	stripKernel("rowSIMD", 8, 1)
	stage()
	transpose()
	shuffle()
	spin("spinSIMD")

	dot()
	affine()
	addScaled()
	copySign()
	addProduct()
	approach()
	gate()
	adam()
	quantile("quantileSIMD")
	pull("pullSIMD")
	peak()
	exp()

	wide = true
	stripKernel("stripWide", 2, 8, 4, 2, 1)
	quantile("quantileWide")
	pull("pullWide")
	spin("spinWide")

	Generate()
}
