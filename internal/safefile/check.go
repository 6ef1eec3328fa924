package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// signatureBytes is how much of a file's start its signature is sought in.
const signatureBytes = 1 << 20

// Output is a file that a command writes.
type Output struct {
	Name string
	// Signature is a regular expression that finds, near the start of a file, what
	// shows that this or an earlier release wrote it.
	Signature string
	// Write is needed by [WriteOutputs] alone.
	Write func(io.Writer) error
}

// WriteOutputs is [WriteFolder] for a command's outputs.
func WriteOutputs(folder string, outputs []Output) error {
	files := make([]File, len(outputs))
	for i, output := range outputs {
		files[i] = File{output.Name, output.Write}
	}
	return WriteFolder(folder, files...)
}

// Foreign reports whether writing the output at a path would destroy contents that the program did not write.
func (o Output) Foreign(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, signatureBytes)) // What cannot be read has no signature.
	return !regexp.MustCompile(o.Signature).Match(start)
}

// Writable reports why a file could not be written at a path, by trying. It leaves nothing behind.
func Writable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case err == nil && !info.Mode().IsRegular():
		return nil
	}
	folder := filepath.Dir(path)
	if target, _ := os.Readlink(path); target != staged(filepath.Base(path)) {
		folder = filepath.Dir(resolve(path))
	}
	above, missing := os.Stat(folder)
	for ; missing != nil && folder != filepath.Dir(folder); above, missing = os.Stat(folder) {
		folder = filepath.Dir(folder)
	}
	switch {
	case missing == nil && !above.IsDir():
		return fmt.Errorf("cannot write %s: %s is not a folder", path, folder)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return failure(path, err)
	}
	probe, err := os.Create(newDraft(folder))
	if err == nil {
		_, err = probe.WriteString("\n") // A full disk may still take an empty file.
		err = cmp.Or(err, probe.Close())
		_ = os.Remove(probe.Name())
	}
	if err != nil {
		return failure(path, err)
	}
	return nil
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
