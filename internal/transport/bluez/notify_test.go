package bluez

import (
	"bytes"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func (c *client) isNotifying(r robot) bool {
	return c.objects()[r.tx()][characteristicInterface]["Notifying"].Value() == true
}

func (c *client) connectForHello(r robot) {
	c.t.Helper()
	c.must(r.path(), "Connect")
	if got := c.notification(r); string(got) != transporttest.Hello {
		c.t.Fatalf("the first notification is %q", got)
	}
}

func TestANotificationSessionOutlastsItsConnection(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	c.must(r.path(), "Disconnect")
	r.Send([]byte("unheard"))
	if !c.isNotifying(r) {
		t.Error("Notifying fell with the connection")
	}
	c.refused(inProgress, r.tx(), "StartNotify")
	c.connectForHello(r)
	c.must(r.tx(), "StartNotify")
	r.Hangup()
	r.Open("")
	c.connectForHello(r)
}

func TestNotificationsAreStoppedAndStartedWithoutAConnection(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	c.must(r.path(), "Disconnect")
	c.must(r.tx(), "StopNotify")
	c.refused(noNotifySession, r.tx(), "StopNotify")
	c.refused(notSupported, r.rx(), "StartNotify")
	c.must(r.tx(), "StartNotify")
	notifying := c.isNotifying(r)
	if ups, _ := r.Counts(); notifying || ups != 1 {
		t.Errorf("before the next connection, Notifying is %v and there have been %d sessions", notifying, ups)
	}
	c.connectForHello(r)
	if !c.isNotifying(r) {
		t.Error("Notifying did not rise with the connection")
	}
}

func TestANotificationSessionEndsWithItsClientOrItsDevice(t *testing.T) {
	a := startAdapter(t)
	r, leaves, c := addRobot(t, a, "isaac-0"), dial(t, a), dial(t, a)
	leaves.subscribe(r)
	leaves.must(r.path(), "Disconnect")
	leaves.Close()
	transporttest.Await(t, "Notifying to fall", func() bool { return !c.isNotifying(r) })

	c.must(r.tx(), "StartNotify")
	c.must(adapterPath, "RemoveDevice", r.path())
	c.must(adapterPath, "StartDiscovery")
	transporttest.Await(t, "an advertisement", func() bool { return c.isHeard(r) })
	c.must(r.path(), "Connect")
	c.refused(noNotifySession, r.tx(), "StopNotify")
}

func TestNotificationsAreSpacedWithinAndBetweenFrames(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	r.link.SetMTU(23)
	c.subscribe(r)
	for pieces, gap := range map[int]time.Duration{backlog: notificationGap, 10 * backlog: backlogGap} {
		began := time.Now()
		for range pieces / 2 {
			r.Send(make([]byte, 2*20))
		}
		for range pieces {
			c.notification(r)
		}
		// A busy machine can only make this longer.
		if took, least := time.Since(began), time.Duration(pieces-1)*gap; took < least {
			t.Errorf("%d took %v, want at least %v", pieces, took, least)
		}
	}
}

func TestWhatWaitedForOneConnectionDoesNotReachTheNext(t *testing.T) {
	a := startAdapter(t)
	r, c := addRobot(t, a, "isaac-0"), dial(t, a)
	c.subscribe(r)
	r.Send(bytes.Repeat([]byte("x"), queueBytes))
	c.must(r.path(), "Disconnect")
	c.change(r.path(), "Connected")
	if queued := r.link.device.queued.Load(); queued != 0 {
		t.Errorf("%d bytes are still queued", queued)
	}
	c.connectForHello(r)
}
