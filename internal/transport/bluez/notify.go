package bluez

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// Notifications are spaced as a radio would space them, because TinyGo's client
// reorders a burst. The spacing is assumed.
const (
	// notificationGap is the usual time between two notifications of one robot:
	// three fit the shortest connection interval, of 7.5 ms.
	notificationGap = 2500 * time.Microsecond
	// While more than backlog notifications wait, the radio fills its intervals,
	// and they are backlogGap apart. A stream at the smallest MTU needs that.
	backlog    = 16
	backlogGap = 700 * time.Microsecond
)

// notifier holds a connection's notifications until it is their turn.
type notifier struct {
	waiting [][]byte
	pausing bool // a timer will send the next
	// queued is the bytes that Link.Send has taken, and that are neither sent nor discarded.
	queued atomic.Int64
}

// notify sends a frame in consecutive notifications (section 3.3).
func (d *device) notify(frame []byte) {
	if !d.inSession || len(d.subscribers) == 0 {
		d.queued.Add(-int64(len(frame)))
		return
	}
	d.waiting = slices.AppendSeq(d.waiting, slices.Chunk(frame, d.mtu-protocol.ATTHeader))
	d.notifyIfDue()
}

func (d *device) notifyIfDue() {
	if !d.pausing && len(d.waiting) > 0 {
		d.notifyNext()
		d.pause()
	}
}

// pause holds the next notification back for one gap.
func (d *device) pause() {
	if d.pausing {
		return
	}
	d.pausing = true
	gap := notificationGap
	if len(d.waiting) > backlog {
		gap = backlogGap
	}
	time.AfterFunc(gap, func() {
		d.object.adapter.post(func() {
			d.pausing = false
			d.notifyIfDue()
		})
	})
}

func (d *device) notifyNext() { d.tx.set("Value", variant(d.takeNotification())) }

// flushNotifications sends all that wait, with no gaps.
func (d *device) flushNotifications() {
	for len(d.waiting) > 0 {
		d.notifyNext()
	}
}

func (d *device) discardNotifications() {
	for len(d.waiting) > 0 {
		d.takeNotification()
	}
}

func (d *device) takeNotification() []byte {
	piece := d.waiting[0]
	d.waiting[0], d.waiting = nil, d.waiting[1:]
	d.queued.Add(-int64(len(piece)))
	return piece
}
