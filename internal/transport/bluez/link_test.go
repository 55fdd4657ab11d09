package bluez

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

func TestFramesAndWritesKeepToTheMTU(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	for _, mtu := range []int{247, 23} {
		r.link.SetMTU(mtu)
		c.subscribe(r)
		if got := c.objects()[r.rx()][characteristicInterface]["MTU"].Value(); got != uint16(mtu) {
			t.Errorf("the MTU is %v, want %d", got, mtu)
		}
		frames := [][]byte{bytes.Repeat([]byte("a"), 1032), bytes.Repeat([]byte("b"), 245)}
		r.Send(frames...)
		for _, frame := range frames {
			for want := range slices.Chunk(frame, mtu-3) {
				if got := c.notification(r); !bytes.Equal(got, want) {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		}
		c.refused(writeTooLong, r.rx(), "WriteValue", frames[0][:mtu-2], properties{})
		c.must(r.rx(), "WriteValue", frames[1][:mtu-3], properties{"type": variant("command")})
		r.AwaitReceived(frames[1][:mtu-3])
		c.must(r.path(), "Disconnect")
	}
	if ups, downs := r.Counts(); ups != 2 || downs != 2 {
		t.Errorf("two connections made %d Up and %d Down", ups, downs)
	}
}

func TestWritesInFlightKeepTheirOrder(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	var sent []byte
	for i := range 2000 {
		sent = append(sent, byte(i))
		c.Object(busName, r.rx()).Go("WriteValue", dbus.FlagNoReplyExpected, nil, []byte{byte(i)}, properties{})
	}
	r.AwaitReceived(sent)
}

func TestAHostThatWritesBeforeItSubscribesIsStillGreeted(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.must(r.path(), "Connect")
	c.must(r.rx(), "WriteValue", []byte("early"), properties{})
	r.AwaitReceived([]byte("early"))
	c.subscribe(r)
}

func TestWrongCallsAreRefused(t *testing.T) {
	a := startAdapter(t)
	r, c, data := addRobot(t, a, "isaac-0"), dial(t, a), []byte{1}
	c.refused(busFailure("UnknownObject", ""), r.rx(), "WriteValue", data, properties{})
	c.must(r.path(), "Connect")
	c.refused(notSupported, r.rx(), "WriteValue", data, properties{"type": variant("request")})
	c.refused(invalidArguments, r.rx(), "WriteValue", data, properties{"offset": variant([]byte{1})})
	c.refused(notSupported, r.tx(), "WriteValue", data, properties{})
	c.refused(notSupported, r.rx(), "StartNotify")
	c.refused(noNotifySession, r.tx(), "StopNotify")
	c.refused(readNotPermitted, r.tx(), "ReadValue", properties{})
	c.refused(busFailure("UnknownMethod", ""), r.rx(), "WriteValue", "text")
	c.must(r.path(), "Disconnect")
	c.refused(notConnected, r.rx(), "WriteValue", data, properties{})
	if ups, _ := r.Counts(); ups != 0 {
		t.Error("a refused call began a session")
	}
}

func TestHangupFollowsItsFramesAndKeepsHostsWaiting(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	r.Send([]byte("last"))
	r.Hangup()
	if got := c.notification(r); string(got) != "last" || c.change(r.path(), "Connected").Value() != false {
		t.Errorf("got %q, or no disconnection after it", got)
	}
	c.refused(connectAborted, r.path(), "Connect")
	waiting := c.Object(busName, r.path()).Go("Connect", 0, nil)
	c.refused(inProgress, r.path(), "Connect")
	r.Open("")
	if err := (<-waiting.Done).Err; err != nil {
		t.Error(err)
	}
}

func TestAFullQueueLosesWholeFrames(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	stalled, resume := make(chan struct{}), make(chan struct{})
	a.post(func() {
		close(stalled)
		<-resume
	})
	<-stalled
	r.Send(make([]byte, queueBytes-4))
	r.Send(bytes.Repeat([]byte("lost"), 250), []byte("kept"))
	r.Hangup() // which spares the test the gaps between notifications
	close(resume)
	got := c.notification(r)
	for got[0] == 0 {
		got = c.notification(r)
	}
	if string(got) != "kept" || r.link.Dropped() != 1 {
		t.Errorf("got %q, with %d dropped", got, r.link.Dropped())
	}
}

func TestARobotThatLeavesABusyAdapterSparesTheOthers(t *testing.T) {
	a := startAdapter(t)
	stays, c := addRobot(t, a, "isaac-0"), dial(t, a)
	a.post(func() { time.Sleep(closeWait * 5 / 4) })
	if err := a.NewLink("isaac-1").Close(); err != nil {
		t.Fatal(err)
	}
	c.subscribe(stays)
}

func TestDisconnectIsAnsweredBeforeItIsSignalled(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	answered := c.must(r.path(), "Disconnect").ResponseSequence
	if signalled := c.signalOf(r.path(), "Connected").Sequence; signalled < answered {
		t.Errorf("the signal is message %d, and the reply %d", signalled, answered)
	}
}
