package budget

import (
	"embed"
	"encoding/binary"
	"fmt"

	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk/budget"
)

//go:generate go run ../../internal/tools/budgetweights weights

//go:embed weights/*.f32
var weights embed.FS

// Learned is the [budget.Family] of the actors that ship with the program.
func Learned(t budget.Terms, usual float64) budget.Candidates {
	return shipped(t.Kind).Candidates(t, usual)
}

func shipped(kind budget.Kind) *Actor {
	a := new(Actor)
	stored, err := weights.ReadFile("weights/" + string(kind) + ".f32")
	if err == nil {
		err = a.UnmarshalBinary(stored)
	}
	if err != nil {
		panic(err) // The kind is valid, so the program was built wrongly.
	}
	return a
}

// MarshalBinary returns the actor's weights as little-endian float32.
func (a *Actor) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, a.net.Params)
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (a *Actor) UnmarshalBinary(stored []byte) error {
	a.net = nn.New(actorConfig, nil)
	if want := binary.Size(a.net.Params); len(stored) != want {
		return fmt.Errorf("an actor's weights take %d bytes, not %d", want, len(stored))
	}
	_, err := binary.Decode(stored, binary.LittleEndian, a.net.Params)
	return err
}
