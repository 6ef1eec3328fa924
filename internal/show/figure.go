package show

import (
	"encoding/json"
	"math"
	"strconv"
)

// Figure is a number that may be undefined. It is then NaN or infinite in Go,
// null in JSON and an empty cell in CSV.
type Figure float64

// Defined reports whether the figure is a finite number.
func (f Figure) Defined() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// Cell is the figure at full precision, or nothing.
func (f Figure) Cell() string {
	if !f.Defined() {
		return ""
	}
	return strconv.FormatFloat(float64(f)+0, 'f', -1, 64) // Adding 0 turns −0 into 0.
}

// MarshalJSON implements [json.Marshaler].
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Defined() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Figure) UnmarshalJSON(text []byte) error {
	*f = Figure(math.NaN())
	return json.Unmarshal(text, (*float64)(f))
}
