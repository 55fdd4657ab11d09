package control

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/run/trace"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const (
	// backlog is how many entries wait for a reader before more are dropped.
	backlog    = 2048
	maxStreams = 64
	// sendInterval gathers entries into few writes, and bounds what a reader can cost.
	sendInterval = 25 * time.Millisecond
	// writeTimeout ends the stream of a reader that has stopped reading.
	writeTimeout = 30 * time.Second

	entriesType = "application/x-ndjson"
	droppedKind = "dropped"
)

// Entry is one line of the event stream.
type Entry struct {
	Time  float64 `json:"time"`
	Robot string  `json:"robot,omitempty"`
	// Kind is "frame", "bytes" for those that are no frame, "dropped", or the kind of an event.
	Kind  string `json:"kind"`
	Board string `json:"board,omitempty"`
	Link  string `json:"link,omitempty"`
	Text  string `json:"text"`

	Direction string `json:"dir,omitempty"`
	Type      string `json:"type,omitempty"`
	Hex       string `json:"hex,omitempty"`    // left out if the bytes may be secret
	Header    string `json:"header,omitempty"` // of a frame that has no Hex
	Why       string `json:"why,omitempty"`    // for an ERR or a NACK
	// Fates, Outcome and Sent are as in trace.Account.
	Fates   []string `json:"fates,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
	Sent    string   `json:"sent,omitempty"`
}

// feed hands what robots do to readers, and never waits for one.
type feed struct {
	mutex    sync.Mutex
	readers  atomic.Pointer[[]*reader] // replaced, never changed
	journals map[journalKey]*journal   // each has one of the readers
}

type reader struct {
	robots  map[string]bool // nil for all
	frames  bool
	queue   chan func() Entry // so that the reader, and not the robot, formats the entry
	dropped atomic.Uint64
}

func newReader(robots map[string]bool, frames bool) *reader {
	return &reader{robots: robots, frames: frames, queue: make(chan func() Entry, backlog)}
}

func (f *feed) current() []*reader {
	if readers := f.readers.Load(); readers != nil {
		return *readers
	}
	return nil
}

// add and remove need the mutex to be held.
func (f *feed) add(r *reader) { f.readers.Store(new(append(slices.Clone(f.current()), r))) }

func (f *feed) remove(r *reader) {
	f.readers.Store(new(slices.DeleteFunc(slices.Clone(f.current()), func(other *reader) bool { return other == r })))
}

func (r *reader) wants(robot string) bool { return r.robots == nil || r.robots[robot] }

func (r *reader) offer(entry func() Entry) {
	select {
	case r.queue <- entry:
	default:
		r.dropped.Add(1)
	}
}

// take yields the entries that are waiting, and then one that counts those that found no room.
func (r *reader) take(now func() float64) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for range len(r.queue) {
			if !yield((<-r.queue)()) {
				return
			}
		}
		if count := r.dropped.Swap(0); count > 0 {
			yield(Entry{Time: now(), Kind: droppedKind, Text: droppedText(count)})
		}
	}
}

func droppedText(count uint64) string {
	return fmt.Sprintf("%d entries came faster than they were read", count)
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
	onPassage := func(p sim.Passage) {
		for _, r := range s.feed.current() {
			if r.frames && r.wants(name) {
				kept := p
				kept.Data, kept.Sent, kept.Answer = slices.Clone(p.Data), slices.Clone(p.Sent), slices.Clone(p.Answer)
				r.offer(func() Entry { return passageEntry(name, kept, profile, body) })
			}
		}
	}
	config.Observe(sim.Observer{Event: onEvent, Passage: onPassage})
}

func passageEntry(robot string, p sim.Passage, profile *protocol.Profile, body *bodies.Body) Entry {
	a := trace.Of(p, profile, body)
	entry := Entry{
		Time: p.At.Seconds(), Robot: robot, Kind: "bytes", Link: p.Link, Direction: p.Direction.String(),
		Text: a.Text, Fates: a.Fates, Outcome: a.Outcome, Sent: a.Sent,
	}
	if shown := fmt.Sprintf("% x", a.Shown); len(a.Shown) == len(p.Data) {
		entry.Hex = shown
	} else {
		entry.Header = shown
	}
	frame, isFrame := frametext.WholeFrame(p.Data)
	if !isFrame {
		return entry
	}
	entry.Kind, entry.Type = "frame", "unknown"
	if known, ok := profile.Type(frame.ID()); ok {
		entry.Type = known.String()
	}
	if entry.Hex == "" || !frame.Intact() {
		return entry
	}
	switch m, _ := profile.NewParser().Parse(frame); m := m.(type) {
	case *protocol.Nack:
		entry.Why = fmt.Sprintf("frame #%d arrived with a bad CRC", m.Seq)
	case *protocol.Err:
		entry.Why = fmt.Sprintf("%s: %s", profile.Errors.Name(m.Code), m.Text)
	}
	return entry
}

func (s *Server) now() float64 { return s.clock().Time }

// streamEvents writes JSON lines: as they come, or with "after" those that have come.
func (s *Server) streamEvents(w http.ResponseWriter, raw *http.Request) {
	r, err := readRequest(raw, "robot", "frames", "after")
	switch frames := r.query.Get("frames"); {
	case err != nil:
	case !slices.Contains([]string{"", "true", "false"}, frames):
		err = errors.New("frames is true or false")
	case r.query.Has("after"):
		err = s.pollEvents(w, r, frames == "true")
	default:
		err = s.followEvents(w, r, frames == "true")
	}
	if err != nil {
		refuse(w, err)
	}
}

func (f *feed) subscribe(r *reader) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.current())-len(f.journals) == maxStreams {
		return statusError{http.StatusTooManyRequests, fmt.Errorf("%d streams are open, which is the limit", maxStreams)}
	}
	f.add(r)
	return nil
}

func (f *feed) unsubscribe(r *reader) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.remove(r)
}

// followEvents writes entries until the client leaves. All that happens after the
// headers arrive is in them, or counted.
func (s *Server) followEvents(w http.ResponseWriter, r request, frames bool) error {
	members, err := s.chosen(r)
	if err != nil {
		return err
	}
	subscriber := newReader(nil, frames)
	if r.query.Has("robot") {
		subscriber.robots = map[string]bool{}
		for _, member := range members {
			subscriber.robots[member.Name] = true
		}
	}
	if err := s.feed.subscribe(subscriber); err != nil {
		return err
	}
	defer s.feed.unsubscribe(subscriber)
	w.Header().Set("Content-Type", entriesType)
	response, buffer := http.NewResponseController(w), bufio.NewWriterSize(w, 32<<10)
	lines := json.NewEncoder(buffer) // an error shows at Flush
	for buffer.Flush() == nil && response.Flush() == nil {
		select {
		case <-r.Context().Done():
			return nil
		case <-time.After(sendInterval):
		}
		_ = response.SetWriteDeadline(time.Now().Add(writeTimeout))
		for entry := range subscriber.take(s.now) {
			_ = lines.Encode(entry)
		}
	}
	return nil
}
