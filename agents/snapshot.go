package agents

import (
	"encoding"
	"encoding/binary"
	"errors"
)

// snapshot is a run's state, with an entry for each of its parts. A part is a
// binary marshaler, an *int, or what encoding/binary reads and writes in place.
type snapshot [][]byte

var errSnapshot = errors.New("its contents do not fit this training")

func takeSnapshot(parts []any) (s snapshot, err error) {
	s = make(snapshot, len(parts))
	for i, part := range parts {
		switch part := part.(type) {
		case encoding.BinaryMarshaler:
			s[i], err = part.MarshalBinary()
		case *int:
			s[i] = binary.AppendUvarint(nil, uint64(*part))
		default:
			s[i], err = binary.Append(nil, binary.LittleEndian, part)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s snapshot) restore(parts []any) error {
	if len(s) != len(parts) {
		return errSnapshot
	}
	for i, part := range parts {
		if err := restorePart(part, s[i]); err != nil {
			return err
		}
	}
	return nil
}

func restorePart(part any, data []byte) error {
	switch part := part.(type) {
	case encoding.BinaryUnmarshaler:
		return part.UnmarshalBinary(data)
	case *int:
		count, n := binary.Uvarint(data)
		if *part = int(count); n != len(data) || *part < 0 {
			return errSnapshot
		}
	default:
		if n, err := binary.Decode(data, binary.LittleEndian, part); err != nil || n != len(data) {
			return errSnapshot
		}
	}
	return nil
}
