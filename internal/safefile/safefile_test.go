package safefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/drl-trade/drl-trade/internal/safefile"
)

func text(contents string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, contents)
		return errors.Join(err, then)
	}
}

func TestAFullDiskReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "first"), filepath.Join(dir, "second")
	if err := safefile.Write(first, text("old", nil)); err != nil {
		t.Fatal(err)
	}
	err := safefile.WriteAll(safefile.File{Path: first, Write: text("new", nil)}, safefile.File{Path: second, Write: text("half", syscall.ENOSPC)})
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	kept, _ := os.ReadFile(first)
	if left, _ := os.ReadDir(dir); string(kept) != "old" || len(left) != 1 {
		t.Errorf("first holds %q, and the folder %v", kept, left)
	}
}

func TestLinksAndModesSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and modes")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), safefile.Write(link, text("new", nil))); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(target)
	if info, err := os.Stat(target); err != nil || string(written) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("target holds %q: %v, %v", written, info, err)
	}
}
