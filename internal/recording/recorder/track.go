package recorder

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// track is one robot's recording.
type track struct {
	recorder *Recorder
	file     *outputs.File                     // only the one goroutine that flushes writes to it
	decoders [][protocol.Both]protocol.Decoder // by link and direction

	mutex   sync.Mutex
	waiting []byte // whole records
	spare   []byte // the buffer of the last flush
	// wanted is set once the recording may take the place of what is at its path.
	wanted bool
	err    error
}

func (t *track) add(at time.Duration, decoder *protocol.Decoder, data []byte, showsHost bool) {
	t.mutex.Lock()
	t.wanted = t.wanted || showsHost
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

// flush returns the error that ended the recording, now or before.
func (t *track) flush() error {
	t.mutex.Lock()
	data, wanted, ended := t.waiting, t.wanted, t.err
	t.waiting, t.spare = t.spare[:0], data
	t.mutex.Unlock()
	if ended != nil {
		return ended
	}
	if len(data) > 0 {
		if _, err := t.file.Write(data); err != nil {
			return t.fail(err)
		}
	}
	finish := t.file.Flush
	if wanted {
		finish = t.file.Publish
	}
	if err := finish(); err != nil {
		return t.fail(err)
	}
	return nil
}

func (t *track) fail(cause error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.err == nil {
		t.waiting, t.err = nil, fmt.Errorf("the recording %s ends early: %w", t.file.Path(), userfiles.Cause(cause))
	}
	return t.err
}
