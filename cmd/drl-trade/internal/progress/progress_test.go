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

func TestAnotherProgramGetsWholeLines(t *testing.T) {
	t.Setenv("DRL_TRADE_PROGRESS", "lines")
	var pipe strings.Builder
	bar := New(&pipe, "Training")
	bar.Set(2, 2)
	if bar.Close(); pipe.String() != "progress: Training "+strings.Repeat("█", 24)+" 2/2\n" {
		t.Errorf("wrote %q", pipe.String())
	}
}
