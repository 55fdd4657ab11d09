package protocol_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/isaac-tools/isaac-sim/protocol"
)

func FuzzRecordingReader(f *testing.F) {
	one := protocol.Record{HostTimeMs: 7, Frame: protocol.AppendFrame(nil, 3, 0, []byte{1, 2, 3, 4})}.Append(nil)
	f.Add(bytes.Repeat(one, 2))
	f.Add(append(one, one[:9]...))
	f.Fuzz(func(t *testing.T, file []byte) {
		var rewritten []byte
		reader := protocol.NewRecordingReader(bytes.NewReader(file))
		record, err := reader.Next()
		for ; err == nil; record, err = reader.Next() {
			rewritten = record.Append(rewritten)
		}
		end := int64(len(file))
		if invalid, ok := errors.AsType[*protocol.InvalidRecordingError](err); ok {
			end = invalid.Offset
		} else if !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		if !bytes.Equal(rewritten, file[:end]) {
			t.Errorf("read %x from %x, which is valid up to %d", rewritten, file, end)
		}
	})
}
