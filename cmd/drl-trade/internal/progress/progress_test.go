package progress

import (
	"strings"
	"testing"
	"time"
)

func TestTimeLeftIgnoresWorkDoneEarlier(t *testing.T) {
	bar := Bar{label: "Trials", doneAtStart: 4}
	want := "Trials " + strings.Repeat("█", 12) + strings.Repeat("░", 12) + " 6/12, 30s left"
	if got := bar.line(6, 12, 10*time.Second); got != want {
		t.Errorf("got %q", got)
	}
}

func TestNothingIsDrawnInALog(t *testing.T) {
	var log strings.Builder
	bar := New(&log, "Training")
	bar.Set(1, 2)
	if bar.Close(); log.Len() > 0 {
		t.Errorf("wrote %q", log.String())
	}
}
