package safefile

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// DraftPrefix starts the name of a file that is still being written.
	DraftPrefix = ".draft-"
	// longestWrite is far more than any writer that is still alive would need.
	longestWrite = time.Hour
)

// RemoveAbandoned clears a folder of the drafts that killed writers left in it, as far as it can.
func RemoveAbandoned(folder string) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), DraftPrefix) && time.Since(info.ModTime()) > longestWrite {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
