package boards_test

import (
	"hash/crc32"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func helloTimes(tap *simtest.Tap) []time.Duration {
	_, times := simtest.All[*protocol.Hello](tap)
	return times
}

func TestHelloIsFirstAndRepeatsUntilAcknowledged(t *testing.T) {
	r := simtest.New(t, "isaac")
	want[protocol.Message](t, "first frame", r.Got[0].Message, &protocol.Hello{
		ProtoVer: 1, BodyHash: r.Robot.Body().Hash, BoardID: "head",
		FirmwareCRC: crc32.ChecksumIEEE([]byte("isaac/1.2")), HasHardware: true, HardwareRev: 1,
	})
	r.Run(5 * s)
	wantErr(t, "a newer host", r.Send(&protocol.HelloAck{ProtoVer: 2}), 8)
	r.Run(2 * s)
	want(t, "replies to HELLO_ACK", r.Send(ack), nil)
	r.Run(10 * s)
	want(t, "HELLO times", helloTimes(r.Tap), []time.Duration{0, 2 * s, 4 * s, 6 * s})
}

func TestHelloLengthFollowsTheRevision(t *testing.T) {
	for revision, size := range map[string]int{"1.0": 53, "1.1": 53, "1.2": 55, "1.3": 55} {
		r := simtest.New(t, "extends: isaac\nsim: {boards: {head: {revision: "+revision+"}}}")
		want(t, "payload of "+revision, len(r.Got[0].Frame.Payload()), size)
	}
}

func newSession(t *testing.T, r *simtest.Rig, link int) {
	simtest.Apply(t, r.Robot, sim.Input{At: r.Robot.Now(), Kind: sim.LinkDown, Link: link})
	simtest.Apply(t, r.Robot, sim.Input{At: r.Robot.Now(), Kind: sim.LinkUp, Link: link, Text: "test"})
}

func TestAScaffoldGreetsEachLinkApart(t *testing.T) {
	r := simtest.New(t, "line-follower", sim.USB, sim.MQTT)
	usb, mqtt := r.Taps[0], r.Taps[1]
	usb.Send(ack)
	r.Run(3 * s)
	mqtt.Send(ack)
	r.Run(2 * s)
	newSession(t, r, 1)
	r.Run(3 * s)
	want(t, "USB", helloTimes(usb), []time.Duration{0})
	want(t, "MQTT", helloTimes(mqtt), []time.Duration{0, 2 * s, 5 * s, 7 * s})
	for _, tap := range r.Taps {
		for i, arrival := range tap.Got {
			if arrival.Frame.Seq() != byte(i) {
				t.Fatalf("frame %d has seq %d", i, arrival.Frame.Seq())
			}
		}
	}
}

func TestTheIsaacFirmwareCannotTellItsLinksApart(t *testing.T) {
	r := simtest.New(t, "isaac", sim.USB, sim.MQTT)
	usb, mqtt := r.Taps[0], r.Taps[1]
	usb.Send(ack)
	usb.Got, mqtt.Got = nil, nil
	r.Run(5 * s)
	newSession(t, r, 1)
	r.Run(3 * s)
	usb.Send(ack)
	r.Run(5 * s)
	want(t, "HELLO times", helloTimes(usb), []time.Duration{5 * s, 7 * s})
	want(t, "frames on the two links, seq included", mqtt.Got, usb.Got)
}

func TestAFlushRepeatsHelloOnlyUntilAcknowledged(t *testing.T) {
	r := simtest.New(t, "isaac")
	simtest.Apply(t, r.Robot, sim.Input{At: 100 * ms, Kind: sim.HostFlushed})
	r.Send(ack)
	simtest.Apply(t, r.Robot, sim.Input{At: 200 * ms, Kind: sim.HostFlushed})
	r.Run(s)
	want(t, "HELLO times", helloTimes(r.Tap), []time.Duration{0, 100 * ms})
}

func TestPongGoesBackOnItsOwnLink(t *testing.T) {
	r := simtest.New(t, "isaac", sim.USB, sim.MQTT)
	want(t, "reply", r.Taps[1].Send(&protocol.Ping{TimeMs: 77}), []protocol.Message{&protocol.Pong{TimeMs: 77}})
	want(t, "PONGs on USB", simtest.Only[*protocol.Pong](r.Taps[0]), nil)
}

func TestABoardPingsOnlyIfTheProfileSaysSo(t *testing.T) {
	for profile, pings := range map[string][]*protocol.Ping{"": nil, "board_ping: 1s": {{TimeMs: 1000}, {TimeMs: 2000}}} {
		r := simtest.With(t, sim.Config{Body: simtest.Body(t, "rover"), Profile: simtest.Profile(t, profile)})
		r.Run(2500 * ms)
		want(t, "pings under "+profile, simtest.Only[*protocol.Ping](r.Tap), pings)
	}
}
