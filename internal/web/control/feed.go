package control

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// backlog is how many entries wait for a reader before more are dropped.
	backlog    = 2048
	maxReaders = 64
	// sendInterval gathers entries into few writes, and bounds what a reader can cost.
	sendInterval = 25 * time.Millisecond
	// writeTimeout ends the stream of a reader that has stopped reading.
	writeTimeout = 30 * time.Second
)

// Entry is one line of the event stream.
type Entry struct {
	Time  float64 `json:"time"`
	Robot string  `json:"robot,omitempty"`
	// Kind is "frame", "dropped", or the kind of an event.
	Kind  string `json:"kind"`
	Board string `json:"board,omitempty"`
	Link  string `json:"link,omitempty"`
	Text  string `json:"text"`

	Direction string `json:"dir,omitempty"`
	Type      string `json:"type,omitempty"`
	Hex       string `json:"hex,omitempty"` // left out if the bytes may be secret
	Why       string `json:"why,omitempty"` // for an ERR or a NACK
}

// feed hands what robots do to readers, and never waits for one.
type feed struct {
	mutex   sync.Mutex
	readers atomic.Pointer[[]*reader] // replaced, never changed
}

type reader struct {
	robots  map[string]bool // nil for all
	frames  bool
	queue   chan func() Entry // so that the reader, and not the robot, formats the entry
	dropped atomic.Uint64
}

func (f *feed) current() []*reader {
	if readers := f.readers.Load(); readers != nil {
		return *readers
	}
	return nil
}

func (f *feed) change(edit func([]*reader) []*reader) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.readers.Store(new(edit(slices.Clone(f.current()))))
}

func (r *reader) wants(robot string) bool { return r.robots == nil || r.robots[robot] }

func (r *reader) offer(entry func() Entry) {
	select {
	case r.queue <- entry:
	default:
		r.dropped.Add(1)
	}
}

// Watch makes a robot that is yet to be built report to the event stream.
func (s *Server) Watch(config *sim.Config) {
	name, body, profile := config.Name(), config.Body, config.Profile
	onEvent := func(e sim.Event) {
		for _, r := range s.feed.current() {
			if r.wants(name) {
				entry := Entry{Time: e.At.Seconds(), Robot: name, Kind: string(e.Kind), Board: e.Board, Link: e.Link, Text: e.Text}
				r.offer(func() Entry { return entry })
			}
		}
	}
	onFrame := func(t sim.Traffic) {
		for _, r := range s.feed.current() {
			if r.frames && r.wants(name) {
				kept := t
				kept.Frame = slices.Clone(t.Frame)
				r.offer(func() Entry { return frameEntry(name, kept, profile, framespec.PartNames(body, kept.Board)) })
			}
		}
	}
	config.Observe(sim.Observer{Event: onEvent, Frame: onFrame})
}

func frameEntry(robot string, t sim.Traffic, profile *protocol.Profile, names frametext.PartNames) Entry {
	entry := Entry{
		Time: t.At.Seconds(), Robot: robot, Kind: "frame", Link: t.Link, Direction: t.Direction.String(),
		Type: "unknown", Text: frametext.Describe(profile, t.Frame, names),
	}
	if known, ok := profile.Type(t.Frame.ID()); ok {
		entry.Type = known.String()
	}
	if frametext.MayHoldSecrets(profile, t.Frame) {
		return entry
	}
	entry.Hex = fmt.Sprintf("% x", []byte(t.Frame))
	switch m, _ := profile.NewParser().Parse(t.Frame); m := m.(type) {
	case *protocol.Nack:
		entry.Why = fmt.Sprintf("frame #%d arrived with a bad CRC", m.Seq)
	case *protocol.Err:
		entry.Why = fmt.Sprintf("%s: %s", profile.Errors.Name(m.Code), m.Text)
	}
	return entry
}

func (s *Server) subscribe(raw *http.Request) (*reader, error) {
	r, err := readRequest(raw, "robot", "frames")
	if err != nil {
		return nil, err
	}
	subscriber := &reader{frames: r.query.Get("frames") == "true", queue: make(chan func() Entry, backlog)}
	if !slices.Contains([]string{"", "true", "false"}, r.query.Get("frames")) {
		return nil, errors.New("frames is true or false")
	}
	members, err := s.chosen(r)
	if err != nil {
		return nil, err
	}
	if r.query.Has("robot") {
		subscriber.robots = map[string]bool{}
		for _, member := range members {
			subscriber.robots[member.Name] = true
		}
	}
	s.feed.change(func(readers []*reader) []*reader {
		if len(readers) == maxReaders {
			err = statusError{http.StatusTooManyRequests, fmt.Errorf("%d streams are open, which is the limit", maxReaders)}
			return readers
		}
		return append(readers, subscriber)
	})
	return subscriber, err
}

// streamEvents writes JSON lines. All that happens after the headers arrive is in them, or counted.
func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request) {
	subscriber, err := s.subscribe(r)
	if err != nil {
		refuse(w, err)
		return
	}
	defer s.feed.change(func(readers []*reader) []*reader {
		return slices.DeleteFunc(readers, func(other *reader) bool { return other == subscriber })
	})
	w.Header().Set("Content-Type", "application/x-ndjson")
	response, buffer := http.NewResponseController(w), bufio.NewWriterSize(w, 32<<10)
	lines := json.NewEncoder(buffer) // an error shows at Flush
	for buffer.Flush() == nil && response.Flush() == nil {
		select {
		case <-r.Context().Done():
			return
		case <-time.After(sendInterval):
		}
		_ = response.SetWriteDeadline(time.Now().Add(writeTimeout))
		for range len(subscriber.queue) {
			_ = lines.Encode((<-subscriber.queue)())
		}
		if count := subscriber.dropped.Swap(0); count > 0 {
			_ = lines.Encode(Entry{Time: s.clock().Time, Kind: "dropped", Text: fmt.Sprintf("%d entries came faster than they were read", count)})
		}
	}
}
