package bluez

import (
	"bytes"
	"slices"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/live/transport"
)

const (
	// queueBytes bounds what one robot can have waiting for the bus.
	queueBytes = 256 << 10
	// closeWait bounds the wait for a bus that has stopped reading.
	closeWait = 2 * time.Second
)

// Link is a listening transport.Link: one robot's place on the air.
type Link struct {
	adapter   *Adapter
	device    *device
	unflushed [][]byte
	queued    atomic.Int64 // bytes
	dropped   atomic.Uint64
}

// NewLink makes a device that will advertise name.
func (a *Adapter) NewLink(name string) *Link { return &Link{adapter: a, device: a.newDevice(name)} }

// Address is the device's Bluetooth address.
func (l *Link) Address() string { return l.device.address }

// Start puts the robot on the air. The adapter knows it at once, as if from an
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

// Send queues a frame, or a piece of one.
func (l *Link) Send(frame []byte) { l.unflushed = append(l.unflushed, bytes.Clone(frame)) }

// Flush passes on all that Send has queued or drops it all, so that no frame
// loses a piece.
func (l *Link) Flush() {
	pieces, size := l.unflushed, int64(0)
	l.unflushed = nil
	for _, piece := range pieces {
		size += int64(len(piece))
	}
	if l.queued.Load()+size > queueBytes {
		l.dropped.Add(uint64(len(pieces)))
		return
	}
	l.queued.Add(size)
	l.adapter.post(func() {
		for _, piece := range pieces {
			l.device.notify(piece)
		}
		l.queued.Add(-size)
	})
}

// Open puts the robot back on the air.
func (l *Link) Open(string) {
	l.adapter.post(func() {
		l.device.onAir = true
		l.device.completeConnect()
	})
}

// Hangup ends the connection, and takes the robot off the air.
func (l *Link) Hangup() {
	l.adapter.post(func() {
		l.device.onAir = false
		l.device.disconnect(nil)
	})
}

// Dropped counts what Send was given and a full queue lost.
func (l *Link) Dropped() uint64 { return l.dropped.Load() }

// Close ends the connection, and withdraws the device.
func (l *Link) Close() error {
	done := make(chan struct{})
	l.adapter.post(func() {
		l.device.remove()
		l.adapter.devices = slices.DeleteFunc(l.adapter.devices, func(d *device) bool { return d == l.device })
		close(done)
	})
	select {
	case <-done:
	case <-time.After(closeWait):
		_ = l.adapter.conn.Close() // which ends the write that the goroutine is stuck in
		<-done
	}
	return nil
}
