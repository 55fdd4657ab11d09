//go:build linux

package ptyport

import (
	"bytes"
	"fmt"
	"testing"
)

func (r *fakeRobot) waitUntilBlocked(t *testing.T) {
	t.Helper()
	waitFor(t, "the terminal to fill", func() bool {
		r.port.mu.Lock()
		defer r.port.mu.Unlock()
		return r.port.out.blocked() && !r.port.term.hasRoom()
	})
}

func TestAFullQueueDropsAndCountsWholeFrames(t *testing.T) {
	for _, size := range []int{37, 100, largestFrame} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			r := startRobot(t)
			h := attachRaw(t, r)
			h.roundTrip(t)
			var sent [][]byte
			for r.port.Dropped() == 0 {
				sent = append(sent, numbered(len(sent), size))
				r.send(sent[len(sent)-1])
			}
			h.expect(t, bytes.Join(sent[:len(sent)-1], nil))
			h.roundTrip(t)
			if n := r.port.Dropped(); n != 1 {
				t.Errorf("%d frames dropped, want 1", n)
			}
		})
	}
}

func TestAStalledHostGetsNoGrowingBacklog(t *testing.T) {
	r := startRobot(t, func(tm *timing) { tm.stall = 0 })
	h := attachRaw(t, r)
	kept := numberedRun(1000, 101)
	r.send(kept...)
	r.waitUntilBlocked(t)
	r.send(numberedRun(7, 101)...)
	if n := r.port.Dropped(); n != 7 {
		t.Errorf("%d frames dropped, want 7", n)
	}
	h.expect(t, kept...)
	h.roundTrip(t)
}

func TestAFlushTakesTheBacklogWithIt(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	h.roundTrip(t)
	r.send(numberedRun(1000, 101)...)
	r.waitUntilBlocked(t)
	h.flush(t)
	h.expect(t, hello)
	h.roundTrip(t)
}

func TestABurstJustAfterAFlushIsNotTorn(t *testing.T) {
	r := startRobot(t)
	h := attachRaw(t, r)
	burst := numberedRun(100, largestFrame)
	r.whileBusy(t, h.host, func() {
		h.flush(t)
		for _, frame := range burst {
			r.send(frame)
		}
	})
	h.expect(t, burst...)
	h.expect(t, []byte("busy"), hello)
}

func TestLongBurstsArriveWholeBothWays(t *testing.T) {
	r := startRobot(t)
	h := openSerial(t, r.port.Path())
	burst := numberedRun(500, largestFrame)
	for _, frame := range burst {
		h.write(t, frame)
	}
	h.expect(t, hello)
	h.expect(t, burst...)
	r.send(burst...)
	h.expect(t, burst...)
}

// echoRobot is a robot with no cost of its own.
type echoRobot struct{ port *Port }

func (echoRobot) Up(string)  {}
func (echoRobot) Flushed()   {}
func (echoRobot) Down(error) {}

func (r echoRobot) Received(data []byte) {
	r.port.Send(data)
	r.port.Flush()
}

func TestRepliesAndStreamsAllocateNothing(t *testing.T) {
	port, err := newTestHub(t).NewPort("robot", "")
	check(t, err)
	port.Start(echoRobot{port})
	h := openRaw(t, port.Path())
	frame := numbered(1, 37)
	exchange := func(send func()) func() {
		return func() {
			send()
			for have := 0; have < len(frame); {
				n, err := h.Read(frame[have:])
				if err != nil {
					t.Fatal(err)
				}
				have += n
			}
		}
	}
	if n := testing.AllocsPerRun(100, exchange(func() { _, _ = h.Write(frame) })); n != 0 {
		t.Errorf("a reply allocates %v times", n)
	}
	if n := testing.AllocsPerRun(100, exchange(func() { port.Send(frame); port.Flush() })); n != 0 {
		t.Errorf("a streamed frame allocates %v times", n)
	}
}
