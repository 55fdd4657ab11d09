//go:build linux

package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// pingSlots is how many groups a fleet's pings are spread over.
const pingSlots = 125

// host counts frames, and is just enough of a host to keep a fleet driving.
type host struct {
	start            time.Time
	frames, warnings atomic.Int64
	stop             chan struct{}

	mutex      sync.Mutex
	greeted    []func(frame []byte)
	roundTrips []time.Duration
}

func newHost() *host {
	h := &host{start: time.Now(), stop: make(chan struct{})}
	go h.ping()
	return h
}

func (h *host) close() { close(h.stop) }

func encode(m protocol.Message) []byte {
	frame, _ := protocol.DefaultProfile().Append(nil, 0, m)
	return frame
}

// micros is the host's clock. PONG echoes it, whatever its unit.
func (h *host) micros() uint32 { return uint32(time.Since(h.start).Microseconds()) }

// serve returns the handler of one robot's frames, which answers by calling send.
func (h *host) serve(send func(frame []byte)) func(frame []byte) {
	profile := protocol.DefaultProfile()
	parser, greeted := profile.NewParser(), false
	return func(frame []byte) {
		h.frames.Add(1)
		switch t, _ := profile.Type(protocol.Frame(frame).ID()); {
		case t == protocol.TypeLog:
			h.warnings.Add(1)
		case t == protocol.TypePong:
			pong, _ := parser.Parse(frame)
			h.mutex.Lock()
			h.roundTrips = append(h.roundTrips, time.Duration(h.micros()-pong.(*protocol.Pong).TimeMs)*time.Microsecond)
			h.mutex.Unlock()
		case t == protocol.TypeHello && !greeted:
			greeted = true
			send(encode(&protocol.HelloAck{ProtoVer: protocol.Version}))
			send(encode(&protocol.CmdMode{Mode: protocol.ModeTeleop}))
			send(encode(&protocol.CmdActuator{Entries: []protocol.Entry{{Index: 0, Value: 400}, {Index: 1, Value: 800}}}))
			h.mutex.Lock()
			h.greeted = append(h.greeted, send)
			h.mutex.Unlock()
		}
	}
}

func (h *host) robots() []func([]byte) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.greeted
}

// ping sends each robot a PING every 250 ms.
func (h *host) ping() {
	for slot := 0; ; slot++ {
		select {
		case <-h.stop:
			return
		case <-time.After(time.Until(h.start.Add(time.Duration(slot) * protocol.PingInterval / pingSlots))):
		}
		robots := h.robots()
		for i := slot % pingSlots; i < len(robots); i += pingSlots {
			robots[i](encode(&protocol.Ping{TimeMs: h.micros()}))
		}
	}
}

func (h *host) takeRoundTrips() (taken []time.Duration) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	taken, h.roundTrips = h.roundTrips, nil
	return taken
}

func (h *host) awaitGreeted(robots int) error {
	for deadline := time.Now().Add(time.Minute); len(h.robots()) < robots; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("only %d of %d robots said HELLO", len(h.robots()), robots)
		}
	}
	return nil
}

// awaitQuiet returns once frames have stopped coming.
func (h *host) awaitQuiet() {
	for count := int64(0); count != h.frames.Load(); time.Sleep(300 * time.Millisecond) {
		count = h.frames.Load()
	}
}
