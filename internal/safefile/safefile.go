// Package safefile writes files so that a reader, a crash or a full disk finds
// the old contents or the new ones, never a part. It imports nothing of ours.
package safefile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// File is a path and the function that writes its contents.
type File struct {
	Path  string
	Write func(io.Writer) error
}

// Write replaces one file.
func Write(path string, write func(io.Writer) error) error {
	return WriteAll(File{Path: path, Write: write})
}

// WriteAll replaces the files only once all of them are on disk, so that a
// failure leaves no mix of two runs. It makes missing folders.
func WriteAll(files ...File) error {
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			_ = os.Remove(d.temp) // Already gone where it was renamed.
		}
	}()
	for _, file := range files {
		d, err := file.draft()
		if d.temp != "" {
			drafts = append(drafts, d)
		}
		if err != nil {
			return failure(file.Path, err)
		}
	}
	for _, d := range drafts {
		if err := atomic.ReplaceFile(d.temp, d.target); err != nil {
			return failure(d.target, err)
		}
	}
	return nil
}

type draft struct{ temp, target string }

func (f File) draft() (draft, error) {
	target := f.Path
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	old, err := os.Stat(target)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return draft{}, f.stream()
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return draft{}, err
	}
	temp := filepath.Join(filepath.Dir(target), DraftPrefix+rand.Text())
	out, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return draft{}, err
	}
	if exists {
		_ = out.Chmod(old.Mode().Perm()) // Some file systems have no modes.
	}
	return draft{temp, target}, cmp.Or(f.fill(out), out.Sync(), out.Close())
}

// stream writes to a pipe or a device, which a rename would destroy.
func (f File) stream() error {
	out, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(f.fill(out), out.Close())
}

func (f File) fill(out io.Writer) error {
	buffered := bufio.NewWriter(out)
	return cmp.Or(f.Write(buffered), buffered.Flush())
}

// failure names the user's path rather than the draft's.
func failure(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Endangered gives the input that writing to a path would replace, under whatever name or link.
func Endangered(path string, inputs []string) (input string, found bool) {
	written, err := os.Stat(path)
	if err != nil {
		return "", false
	}
	for _, input := range inputs {
		if read, err := os.Stat(input); err == nil && os.SameFile(read, written) {
			return input, true
		}
	}
	return "", false
}
