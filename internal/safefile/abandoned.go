package safefile

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	// DraftPrefix starts the name of a file that is still being written.
	DraftPrefix = ".draft-"
	// longestWrite is far more than any writer that is still alive would need.
	longestWrite = time.Hour
)

var draftName = regexp.MustCompile(`^` + regexp.QuoteMeta(DraftPrefix) + `[A-Z2-7]{26,}$`)

func newDraft(folder string) string { return filepath.Join(folder, DraftPrefix+rand.Text()) }

// IsDraft tells a draft's name from that of a user's file which merely starts alike.
func IsDraft(name string) bool { return draftName.MatchString(name) }

// RemoveAbandoned clears a folder of the drafts that killed writers left in it, as far as it can.
func RemoveAbandoned(folder string) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if info, err := file.Info(); err == nil && IsDraft(file.Name()) && time.Since(info.ModTime()) > longestWrite {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
