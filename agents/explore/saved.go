package explore

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// saved lists the state of an explorer, as slices and pointers of fixed size.
type saved []any

// MarshalBinary implements [encoding.BinaryMarshaler].
func (s saved) MarshalBinary() (state []byte, err error) {
	for _, part := range s {
		if state, err = binary.Append(state, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return state, nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (s saved) UnmarshalBinary(state []byte) error {
	size := 0
	for _, part := range s {
		size += binary.Size(part)
	}
	if len(state) != size {
		return errors.New("the saved explorer is damaged, or belongs to another task")
	}
	reader := bytes.NewReader(state)
	for _, part := range s {
		if err := binary.Read(reader, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}
