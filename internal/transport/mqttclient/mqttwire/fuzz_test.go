package mqttwire

import (
	"bytes"
	"testing"
)

func FuzzReader(f *testing.F) {
	f.Add([]byte("\x20\x02\x00\x00\x30\x05\x00\x01ahi\x32\x07\x00\x01a\x00\x07hi\xd0\x00"))
	f.Add([]byte("\x90\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		reader, delivered := NewReader(bytes.NewReader(stream), 64), 0
		for range len(stream)/2 + 1 {
			if _, _, err := reader.Next(func(payload []byte) { delivered += len(payload) }); err != nil {
				if delivered > len(stream) {
					t.Errorf("%d bytes were delivered from %d", delivered, len(stream))
				}
				return
			}
		}
		t.Error("there were more packets than the bytes can hold")
	})
}
