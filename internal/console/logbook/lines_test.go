package logbook

import (
	"bytes"
	"testing"
)

// writeCounter counts all writes, and those that end inside a line.
type writeCounter struct{ writes, torn int }

func (w *writeCounter) Write(data []byte) (int, error) {
	w.writes++
	if !bytes.HasSuffix(data, []byte("\n")) {
		w.torn++
	}
	return len(data), nil
}

func TestNoWriteEndsInsideALine(t *testing.T) {
	var out writeCounter
	log := New(&out)
	log.Blocking = true
	for i := range 20_000 {
		log.Printf("this is line %d", i)
	}
	log.Finish(t.Context())
	if out.writes == 0 || out.torn > 0 {
		t.Errorf("%d of %d writes ended inside a line", out.torn, out.writes)
	}
}
