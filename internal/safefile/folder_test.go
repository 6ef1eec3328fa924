//go:build unix

package safefile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"
)

var resultNames = []string{"a.json", "b.csv", "c.html"}

func writeResults(dir, contents string) error {
	var files []File
	for _, name := range resultNames {
		files = append(files, File{name, func(w io.Writer) error {
			_, err := io.WriteString(w, contents)
			return err
		}})
	}
	return WriteFolder(dir, files...)
}

// wholeResults gives what all the results hold, which is "" if there are none.
func wholeResults(t *testing.T, dir string) string {
	t.Helper()
	var contents []string
	for _, name := range resultNames {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		contents = append(contents, string(text))
	}
	if slices.Min(contents) != slices.Max(contents) {
		t.Fatalf("the folder holds %q", contents)
	}
	return contents[0]
}

// killedAt leaves the folder as a kill before the nth rename would, and reports whether there were so many.
func killedAt(t *testing.T, n int, dir, contents string) (killed bool) {
	working := rename
	defer func() {
		rename = working
		killed = recover() != nil
	}()
	rename = func(from, to string) error {
		if n--; n < 0 {
			panic("killed")
		}
		return working(from, to)
	}
	if err := writeResults(dir, contents); err != nil {
		t.Fatal(err)
	}
	return false
}

func wantPlainFiles(t *testing.T, dir string, count int) {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	if len(entries) != count || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !e.Type().IsRegular() }) {
		t.Fatalf("the folder holds %v", entries)
	}
}

func TestAKillAtAnyStepLeavesTheFolderOldOrNew(t *testing.T) {
	for _, old := range []string{"", "old"} {
		seen := map[string]int{}
		for step, killed := 0, true; killed; step++ {
			dir := t.TempDir()
			err := os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("mine"), 0o600)
			if old != "" {
				err = errors.Join(err, writeResults(dir, old))
			}
			killed = killedAt(t, step, dir, "new")
			left := wholeResults(t, dir)
			seen[left]++
			if killedAt(t, 1, dir, "next"); wholeResults(t, dir) != left {
				t.Fatalf("step %d: a second kill lost %q", step, left)
			}
			if err = errors.Join(err, writeResults(dir, "last")); err != nil || wholeResults(t, dir) != "last" {
				t.Fatalf("step %d: %v", step, err)
			}
			wantPlainFiles(t, dir, len(resultNames)+1)
		}
		if len(seen) != 2 || seen[old] < 2 || seen["new"] < 2 {
			t.Errorf("the kills left %v", seen)
		}
	}
}

func TestWritersOfOneFolderTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var writers errgroup.Group
	for i := range 8 {
		writers.Go(func() error { return writeResults(dir, fmt.Sprint(i)) })
	}
	if err := writers.Wait(); err != nil || wholeResults(t, dir) == "" {
		t.Fatal("no results: ", err)
	}
	wantPlainFiles(t, dir, len(resultNames))
}

func TestAFailedWriteLeavesTheFolderAsItWas(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(writeResults(dir, "old"), WriteFolder(dir,
		File{resultNames[0], func(io.Writer) error { return nil }}, File{resultNames[1], func(io.Writer) error { return syscall.ENOSPC }}))
	if !errors.Is(err, syscall.ENOSPC) || wholeResults(t, dir) != "old" {
		t.Error(err)
	}
	wantPlainFiles(t, dir, len(resultNames))
}

func TestDanglingLinksAreWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.Symlink("real", "out"), writeResults("out", "old"), os.Remove("real/b.csv"),
		os.Symlink("../elsewhere.csv", "real/b.csv"), writeResults("out", "new"))
	if text, _ := os.ReadFile("elsewhere.csv"); err != nil || string(text) != "new" || wholeResults(t, "real") != "new" {
		t.Errorf("the link's target holds %q: %v", text, err)
	}
	if err := os.Symlink("loop", "loop"); err != nil || Writable("loop") == nil {
		t.Error("a link to itself passes for writable: ", err)
	}
}
