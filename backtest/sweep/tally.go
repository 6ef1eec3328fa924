package sweep

import (
	"fmt"
	"sync"
)

// Tally says what became of a run's trials.
type Tally struct {
	Ran int `json:"ran"`
	// Reused trials were finished by an earlier run, or by another process meanwhile.
	Reused int `json:"reused"`
	Failed int `json:"failed"`
}

// Total counts them all.
func (t Tally) Total() int { return t.Ran + t.Reused + t.Failed }

// A teller keeps a run's tally, and passes on the news one call at a time.
type teller struct {
	progress func(done, total int)
	notice   func(sentence string)

	mutex sync.Mutex
	tally Tally
	total int
	begun bool
	// told holds the errors already announced, since one fault tends to fail many trials.
	told map[string]bool
}

// begin starts the reports of progress. Trials counted before then took no time.
func (t *teller) begin() {
	t.begun = true
	t.report()
}

func (t *teller) report() {
	if t.begun && t.progress != nil {
		t.progress(t.tally.Total(), t.total)
	}
}

// count adds one to a field of the tally.
func (t *teller) count(field *int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	*field++
	t.report()
}

func (t *teller) fail(trial string, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.notice != nil && !t.told[err.Error()] {
		t.told[err.Error()] = true
		t.notice(fmt.Sprintf("Failed: %s: %v", trial, err))
	}
	t.tally.Failed++
	t.report()
}

func (t *teller) tell(sentence string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.notice != nil {
		t.notice(sentence)
	}
}
