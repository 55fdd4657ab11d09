package bluez

import (
	"bytes"
	"slices"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport"
)

const (
	// queueBytes bounds what one robot can have waiting for the bus.
	queueBytes = 256 << 10
	// closeWait bounds the wait for a bus that has stopped reading.
	closeWait = 2 * time.Second
)

// Link is a listening transport.Link: one robot's Bluetooth device.
type Link struct {
	adapter   *Adapter
	device    *device
	unflushed [][]byte
	dropped   atomic.Uint64
}

// NewLink makes a device that will advertise name.
func (a *Adapter) NewLink(name string) *Link { return &Link{adapter: a, device: a.newDevice(name)} }

// Address is the device's Bluetooth address.
func (l *Link) Address() string { return l.device.address }

// Start begins advertising. The adapter knows the device at once, as if from an
// earlier scan.
func (l *Link) Start(robot transport.Robot) {
	l.adapter.post(func() {
		l.device.robot, l.device.onAir = robot, true
		l.adapter.devices = append(l.adapter.devices, l.device)
		l.device.object.publish()
	})
}

// SetMTU sets the MTU of later connections. It never waits.
func (l *Link) SetMTU(mtu int) { l.adapter.post(func() { l.device.nextMTU = mtu }) }

// Send queues a whole frame, or drops it if the queue is full.
func (l *Link) Send(frame []byte) {
	size := int64(len(frame))
	if l.device.queued.Load()+size > queueBytes {
		l.dropped.Add(1)
		return
	}
	l.device.queued.Add(size)
	l.unflushed = append(l.unflushed, bytes.Clone(frame))
}

// Flush passes on what Send has queued.
func (l *Link) Flush() {
	frames := l.unflushed
	l.unflushed = nil
	l.adapter.post(func() {
		for _, frame := range frames {
			l.device.notify(frame)
		}
	})
}

// Open resumes advertising.
func (l *Link) Open(string) {
	l.adapter.post(func() {
		l.device.onAir = true
		l.device.completeConnect()
	})
}

// Hangup sends what is queued at once, ends the connection, and stops advertising.
func (l *Link) Hangup() {
	l.adapter.post(func() {
		l.device.onAir = false
		l.device.flushNotifications()
		l.device.disconnect(nil)
	})
}

// Dropped counts frames lost to a full queue.
func (l *Link) Dropped() uint64 { return l.dropped.Load() }

// Close ends the connection, and withdraws the device.
func (l *Link) Close() error {
	done := make(chan struct{})
	l.adapter.post(func() {
		l.device.remove()
		l.adapter.devices = slices.DeleteFunc(l.adapter.devices, func(d *device) bool { return d == l.device })
		close(done)
	})
	for !closedWithinLimit(done) {
		// A busy adapter is waited for, since the other robots still need the bus.
		answered := make(chan struct{})
		go func() {
			l.adapter.ping()
			close(answered)
		}()
		if !closedWithinLimit(answered) {
			_ = l.adapter.conn.Close() // which ends the write that the goroutine is stuck in
		}
	}
	return nil
}

func closedWithinLimit(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(closeWait):
		return false
	}
}
