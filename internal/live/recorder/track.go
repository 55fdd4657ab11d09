package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// track is one robot's recording.
type track struct {
	recorder *Recorder
	path     string
	decoders [][protocol.Both]protocol.Decoder // by link and direction

	mutex   sync.Mutex
	waiting []byte // whole records
	err     error

	// Only the one goroutine that flushes touches these.
	created bool
	spare   []byte
	size    int64
}

func (t *track) create() error {
	err := os.MkdirAll(filepath.Dir(t.path), 0o700)
	if err == nil {
		if err = os.Remove(t.path); errors.Is(err, os.ErrNotExist) { // so that the new one is private
			err = nil
		}
	}
	if err == nil {
		err = os.WriteFile(t.path, nil, 0o600)
	}
	t.created = err == nil
	return userfiles.Explain(t.path, err)
}

func (t *track) add(at time.Duration, decoder *protocol.Decoder, data []byte) {
	t.mutex.Lock()
	decoder.Arrived(at)
	for frame, rest := decoder.Next(data); frame != nil && t.err == nil; frame, rest = decoder.Next(rest) {
		if frame.Intact() {
			t.waiting = protocol.Record{HostTimeMs: uint32(at / time.Millisecond), Frame: frame}.Append(t.waiting)
		}
	}
	waiting := len(t.waiting)
	t.mutex.Unlock()
	if waiting > maxWaiting {
		_ = t.fail(errors.New("the disk cannot keep up"))
	} else if waiting > flushSize && !t.recorder.live {
		_ = t.flush() // Close reports it
	}
}

// flush opens the file each time, so that a fleet needs no descriptors for it.
// It returns the error that ended the recording, now or before.
func (t *track) flush() error {
	t.mutex.Lock()
	data, ended := t.waiting, t.err
	t.waiting, t.spare = t.spare[:0], data
	t.mutex.Unlock()
	if len(data) == 0 || !t.created {
		return ended
	}
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		if _, err = file.Write(data); err != nil {
			_ = file.Truncate(t.size) // half a record would make it all invalid
		}
		err = cmp.Or(err, file.Close())
	}
	if err == nil {
		t.size += int64(len(data))
		return nil
	}
	if t.size == 0 {
		_ = os.Remove(t.path) // it would pass for a session in which nothing happened
	}
	return t.fail(err)
}

func (t *track) fail(cause error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.err == nil {
		t.waiting, t.err = nil, fmt.Errorf("the recording %s ends early: %w", t.path, userfiles.Cause(cause))
	}
	return t.err
}
