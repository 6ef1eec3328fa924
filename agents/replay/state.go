package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
)

var errMismatch = errors.New("the saved replay does not fit this buffer")

// contents lists the memory that the transitions held take up.
func (b *Buffer) contents() []any {
	parts := []any{b.rows[:b.Len()*b.width]}
	if p := b.priorities; p != nil {
		parts = append(parts, &p.highest, p.tree.leaves()[:b.Len()])
	}
	return parts
}

// MarshalBinary saves the transitions and their priorities.
func (b *Buffer) MarshalBinary() (data []byte, err error) {
	data = binary.LittleEndian.AppendUint64(nil, uint64(b.added))
	for _, part := range b.contents() {
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// UnmarshalBinary restores a buffer into an empty one made with the same arguments.
func (b *Buffer) UnmarshalBinary(data []byte) error {
	saved := bytes.NewReader(data)
	var added int64
	if binary.Read(saved, binary.LittleEndian, &added) != nil || added < 0 || added > math.MaxInt32 {
		return errMismatch
	}
	b.added = int(added)
	for _, part := range b.contents() {
		if binary.Read(saved, binary.LittleEndian, part) != nil {
			return errMismatch
		}
	}
	if saved.Len() > 0 {
		return errMismatch
	}
	for slot := range b.Len() {
		if action := b.At(slot).Action; action < 0 || action >= max(b.spec.Actions, 1) {
			return errMismatch
		}
		if p := b.priorities; p != nil {
			p.tree.set(slot, p.tree.at(slot))
		}
	}
	return nil
}
