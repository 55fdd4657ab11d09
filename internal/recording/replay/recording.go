// Package replay plays one side of a recording again: the board's to a live
// host, or the host's into a simulated robot. docs/recordings.md says how the
// types that flow both ways are treated.
package replay

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// maxFileSize is about two days of one robot.
const maxFileSize = 1 << 30

// timedFrame is a frame, and when it was recorded.
type timedFrame struct {
	at    time.Duration
	frame protocol.Frame
}

// Recording is a valid recording, held in memory.
type Recording struct {
	path    string
	profile *protocol.Profile
	frames  []timedFrame // in order of time
	counts  decode.Counts
}

// Load reads and validates a whole recording.
func Load(path string, profile *protocol.Profile) (*Recording, error) {
	data, err := userfiles.ReadUpTo(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	r := &Recording{path: path, profile: profile}
	var start time.Duration
	// Each frame is copied over bytes that the scan has already passed.
	kept := data[:0]
	summary, err := decode.Recording.Scan(bytes.NewReader(data), func(item *decode.Item) {
		if r.frames == nil {
			start = time.Duration(item.HostTimeMs) * time.Millisecond
		}
		kept = append(kept, item.Frame...)
		r.frames = append(r.frames, timedFrame{start + item.Elapsed, kept[len(kept)-len(item.Frame):]})
	})
	r.counts = summary.Counts
	return r, userfiles.Explain(path, err)
}

// hello returns the first HELLO that can be read, or nil.
func (r *Recording) hello() (*protocol.Hello, protocol.Frame) {
	parser := r.profile.NewParser()
	for _, timed := range r.frames {
		if r.profile.Is(timed.frame, protocol.TypeHello) {
			if m, err := parser.Parse(timed.frame); err == nil {
				return m.(*protocol.Hello), timed.frame
			}
		}
	}
	return nil, nil
}

// goesOnly reports whether a frame's type travels in one direction alone.
func (r *Recording) goesOnly(frame protocol.Frame, direction protocol.Direction) bool {
	t, known := r.profile.Type(frame.ID())
	return known && !t.Travels(protocol.Both&^direction)
}

// side returns the frames that went in a direction, with the host's PINGs.
func (r *Recording) side(direction protocol.Direction) (frames []timedFrame, err error) {
	var pings []int
	if direction == protocol.ToBoard {
		pings = r.hostPings()
	}
	for i, timed := range r.frames {
		if _, isPing := slices.BinarySearch(pings, i); isPing || r.goesOnly(timed.frame, direction) {
			frames = append(frames, timed)
		}
	}
	if frames == nil {
		sender := map[protocol.Direction]string{protocol.ToHost: "board", protocol.ToBoard: "host"}[direction]
		return nil, fmt.Errorf("%s holds no frame from a %s; `isaac-sim decode --check` lists what it has under this wire profile", r.path, sender)
	}
	return frames, nil
}

// Warnings name the frames that neither side can play.
func (r *Recording) Warnings() (warnings []string) {
	for id, count := range r.counts {
		if _, known := r.profile.Type(byte(id)); count > 0 && !known {
			warnings = append(warnings, fmt.Sprintf("%s: type 0x%02X is not in the wire profile, so it has no direction; its %d frames are left out", r.path, id, count))
		}
	}
	return warnings
}
