//go:build unix

package f32

import (
	"os"
	"runtime/debug"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Guard values cannot reveal a stray read whose result is thrown away, so here
// every slice ends at an unreadable page.
func TestKernelsReadNothingPastASlice(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var regions [][]float32
	for range 5 {
		regions = append(regions, fenced(t))
	}
	eachCall(func(name string, c call) {
		defer func() {
			if fault := recover(); fault != nil {
				t.Fatalf("%s: %v", name, fault)
			}
		}()
		used := 0
		c(func(n int) []float32 {
			region := regions[used]
			used++
			return region[len(region)-n:]
		})
	})
}

func fenced(t *testing.T) []float32 {
	const floats = 1 << 16
	memory, err := unix.Mmap(-1, 0, 4*floats+os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[4*floats:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), floats)
}
