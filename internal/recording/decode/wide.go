package decode

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// wideTable turns items, from any source, into rows with a column for each value.
//
// A row gathers the frames of one time stamp, and each cell holds the latest value.
// It ends early if a frame would replace something that it has been given, so
// nothing is lost in a burst, and a raw capture has a row for each tick of a board.
type wideTable struct {
	*formatter
	columns    *columns
	motionKind int
	// allMessages is true if frames that only keep time or carry sound get a message too.
	allMessages bool
	// emit takes each finished row: its cells before the values, and its message.
	emit func(place, message []byte)
	// misfits counts the frames that had a value with no column.
	misfits int64

	row            int64 // counted from 1
	open           bool
	timeMs         uint32
	place, message []byte
	updates        []update // of the frame in hand
}

// update is a value for a column, in the wire's units.
type update struct {
	column int
	value  float64
}

func newWideTable(f *formatter, options Options) *wideTable {
	t := &wideTable{formatter: f, columns: newColumns(f.profile, options.Body, options.Types), motionKind: anyKind, allMessages: options.Types != nil}
	if role, reported := f.profile.SenseRoles[string(bodies.Motion)]; reported {
		t.motionKind = role.Kind
	}
	return t
}

// header returns the first line, for columns in the given order.
func (t *wideTable) header(input Input, order []int) string {
	line := []byte("time (s),host_t_ms,")
	if input == Raw {
		line = []byte("offset,")
	}
	for _, i := range order {
		line = append(append(line, t.columns.all[i].header...), ',')
	}
	return string(line) + "message\n"
}

func (t *wideTable) add(item *Item) {
	t.updates = t.updates[:0]
	c := t.read(item)
	needsWords := c.problem != nil || t.gather(c.message) || item.Skipped > 0 || t.unread.count(item.Frame) > 0
	if !needsWords && len(t.updates) == 0 {
		return
	}
	if item.HostTimeMs != t.timeMs || needsWords && len(t.message) > 0 || t.replacesValue(item.Input) {
		t.endRow()
	}
	if !t.open {
		t.beginRow(item)
	}
	for _, u := range t.updates {
		t.columns.all[u.column].set(u.value, t.row)
	}
	if needsWords {
		words := t.appendDescription(nil, item)
		if item.Skipped > 0 {
			words = fmt.Appendf(words, " (after %d bytes skipped)", item.Skipped)
		}
		t.message = append(t.message, csvCell(string(words))...)
	}
}

// gather fills updates from a message, and reports whether it says more than they do.
func (t *wideTable) gather(m protocol.Message) (needsWords bool) {
	var fits bool
	switch m := m.(type) {
	case *protocol.Sense:
		fits = t.gatherReadings(m)
	case *protocol.Enc:
		fits = t.gatherEntries(ticks, m.Entries)
		if len(t.updates) > 0 {
			t.gatherTime(m.TimeMs)
		}
	case *protocol.CmdActuator:
		fits = t.gatherEntries(command, m.Entries)
	case *protocol.CmdStop:
		for i := range t.columns.all {
			if t.columns.all[i].key.quantity() == command {
				t.updates = append(t.updates, update{i, 0})
			}
		}
		return true
	case *protocol.Ping, *protocol.Pong, *protocol.AudioIn, *protocol.CmdAudioPlay:
		return t.allMessages
	default:
		return true
	}
	if !fits {
		t.misfits++
	}
	return !fits
}

func (t *wideTable) gatherEntries(q quantity, entries []protocol.Entry) (fits bool) {
	for _, entry := range entries {
		if s := t.columns.find(q, entry.Index, 1); s != nil {
			t.updates = append(t.updates, update{s.first, float64(entry.Value)})
		}
	}
	return len(t.updates) == len(entries)
}

func (t *wideTable) gatherReadings(m *protocol.Sense) (fits bool) {
	fits = true
	for i := range m.Readings {
		r := &m.Readings[i]
		q, width := reading, t.profile.ValueCount(r.Kind)
		if r.Kind == t.motionKind && width == len(protocol.MotionAxes) {
			q = motion
		}
		s := t.columns.find(q, r.Index, width)
		if s == nil || s.kind != anyKind && s.kind != r.Kind {
			fits = false
			continue
		}
		for axis, value := range r.Values[:width] {
			t.updates = append(t.updates, update{s.first + axis, value})
		}
	}
	if len(t.updates) > 0 {
		t.gatherTime(m.TimeMs)
	}
	return fits
}

// gatherTime adds the time of the board that the first update came from. A primary
// relays each secondary's frames apart from its own, with the secondary's time.
func (t *wideTable) gatherTime(timeMs uint32) {
	board := 0
	if body, key := t.columns.body, t.columns.all[t.updates[0].column].key; body != nil && key.quantity() == ticks {
		board = body.Actuators[key.index()].Board
	} else if body != nil {
		board = body.Sensors[key.index()].Board
	}
	if s := t.columns.find(boardTime, board, 1); s != nil {
		t.updates = append(t.updates, update{s.first, float64(timeMs)})
	}
}

// replacesValue reports whether the updates would change a value that this row was given.
func (t *wideTable) replacesValue(input Input) bool {
	// With no body all boards share a column for their times, which need not agree.
	ignoresTime := t.columns.body == nil && input != Raw
	for _, u := range t.updates {
		c := &t.columns.all[u.column]
		if c.row == t.row && math.Float64bits(c.value) != math.Float64bits(u.value) && (!ignoresTime || c.key.quantity() != boardTime) {
			return true
		}
	}
	return false
}

func (t *wideTable) beginRow(item *Item) {
	t.row++
	t.open, t.timeMs = true, item.HostTimeMs
	if item.Input == Raw {
		t.place = appendInt(t.place[:0], item.Offset)
		return
	}
	ms := int64(item.Elapsed / time.Millisecond)
	t.place = append(strconv.AppendInt(t.place[:0], ms/1000, 10), '.', '0'+byte(ms/100%10), '0'+byte(ms/10%10), '0'+byte(ms%10), ',')
	t.place = appendInt(t.place, int64(item.HostTimeMs))
}

// endRow emits the row in hand, if there is one.
func (t *wideTable) endRow() {
	if t.open {
		t.emit(t.place, t.message)
	}
	t.open, t.message = false, t.message[:0]
}
