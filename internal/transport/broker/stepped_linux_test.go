package broker

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/steptest"
)

type steppedRun struct {
	*steptest.Run
	t      testing.TB
	broker *Broker
}

func startStepped(t testing.TB) steppedRun {
	run := steptest.New(t)
	b := transporttest.Must(StartStepped(run.Loop, "0"))(t)
	t.Cleanup(func() { _ = b.Close() })
	return steppedRun{run, t, b}
}

// join sends the requests over a new socket, and skips the answers.
func (r steppedRun) join(requests ...string) steptest.Conn {
	host := steptest.Dial(r.t, r.broker.server.Addr())
	host.Say(strings.Join(requests, ""))
	r.Step()
	host.Take()
	return host
}

func (r steppedRun) attach(name string) *steptest.Robot {
	robot := r.Start(name, r.broker.NewLink())
	robot.Open("0x1")
	r.Expect(name + "0s up")
	return robot
}

// packet and text encode short packets and strings.
func packet(header byte, fields ...string) string {
	body := strings.Join(fields, "")
	return string([]byte{header, byte(len(body))}) + body
}

func text(s string) string { return string([]byte{0, byte(len(s))}) + s }

func up(payload string) string   { return packet(0x30, text("isaac/0x1/up"), payload) }
func down(payload string) string { return packet(0x30, text("isaac/0x1/down"), payload) }

func connectAs(id string) string { return packet(0x10, text("MQTT"), "\x04\x02\x00\x00", text(id)) }

func subscribeTo(filter string) string { return packet(0x82, "\x00\x01", text(filter), "\x01") }

func TestSteppedMessagesGoBothWays(t *testing.T) {
	r := startStepped(t)
	robot := r.Start("", r.broker.NewWaitingLink())
	robot.Open("0x1")
	host := r.join(connect, packet(0x31, text("isaac/0x1/down"), "kept"))
	r.Pass(time.Second)
	r.Expect()
	host.Say(subscribeTo("isaac/+/up") + subscribeTo("$SYS/#"))
	r.Expect("1s up", "1s got kept")
	host.Expect(strings.Repeat("\x90\x03\x00\x01\x01", 2) + up("hello"))

	host.Say(down("a") + down("b")[:5])
	r.Expect("1s got a")
	host.Say(down("b")[5:] + packet(0x32, text("isaac/0x1/down"), "\x00\x07c") + "\xc0\x00")
	r.Expect("1s got b", "1s got c")
	host.Expect("\x40\x02\x00\x07\xd0\x00")

	robot.Say("x")
	robot.Say("y")
	host.Expect("")
	if !r.Loop.TakeSent() {
		t.Error("the write was not reported")
	}
	host.Expect(up("x") + up("y"))

	robot.Open("0x1")
	robot.Open("#")
	r.Expect("1s down <nil>", "1s down <nil>", `1s down the robot id "#" holds an MQTT wildcard`)
	robot.Open("0x1")
	r.Expect("1s up", "1s got kept")
	_ = r.broker.Close()
	r.Expect("1s down " + errStopped.Error())
	host.ExpectEnd(up("hello"))
}

func TestSteppedTimeoutsEndConnections(t *testing.T) {
	r := startStepped(t)
	r.attach("")
	silent, http := r.join(), steptest.Dial(t, r.broker.server.Addr())
	http.Say("GET / HTTP/1.1\r\n\r\n")
	host := r.join(packet(0x10, text("MQTT"), "\x04\x06\x00\x0a", text("h"), text("isaac/0x1/down"), text("will")))
	http.ExpectEnd("")
	r.Pass(connectTimeout - 1)
	silent.Expect("")
	r.Pass(1)
	silent.ExpectEnd("")
	host.Say(down("a"))
	r.Pass(time.Minute)
	r.Expect("10s got a", "25s got will")
	host.ExpectEnd("")
}

func TestSteppedBadPacketsEndTheConnection(t *testing.T) {
	r := startStepped(t)
	for _, bad := range []string{"\x30\x00", "\x30\xff\xff\xff\xff", "\x36\x00", packet(0x30, text("#")), "\x00\x00", connect} {
		host := r.join(connect)
		host.Say(bad)
		r.Step()
		host.ExpectEnd("")
	}
}

func TestSteppedClientTakesOverAnID(t *testing.T) {
	r := startStepped(t)
	robot := r.attach("")
	old := r.join(connect, subscribe)
	host := r.join(connect, subscribe)
	robot.Say("x")
	r.Step()
	host.Expect(up("x"))
	if _, ended := old.Take(); !ended {
		t.Error("the old connection goes on")
	}
}

func TestSteppedChoicesRepeat(t *testing.T) {
	r := startStepped(t)
	robot := r.attach("a ")
	r.attach("b ")
	r.attach("c ")
	first := r.join(connectAs(""), subscribeTo("$share/g/isaac/+/up"))
	second := r.join(connectAs(""), subscribeTo("$share/g/isaac/+/up"))
	for _, payload := range "123456" {
		robot.Say(string(payload))
	}
	first.Say(down("x"))
	r.Expect("a 0s got x", "b 0s got x", "c 0s got x")
	first.Expect(up("1") + up("3") + up("5"))
	second.Expect(up("2") + up("4") + up("6"))

	want := "\x90\x03\x00\x01\x01"
	for i, name := range "abcdefghijkl" {
		retained := packet(0x33, text("r/"+string(name)), string([]byte{0, byte(i + 1)}), "x")
		first.Say(retained)
		want += retained
	}
	second.Say(subscribeTo("r/#"))
	r.Step()
	second.Expect(want)
}

func TestSteppedExpiryFollowsTheVirtualClock(t *testing.T) {
	const (
		sessionFor60s = "\x05\x11\x00\x00\x00\x3c"
		willAfter5s   = "\x05\x18\x00\x00\x00\x05"
	)
	r := startStepped(t)
	r.attach("")
	withWill := packet(0x10, text("MQTT"), "\x05\x04\x00\x00", sessionFor60s, text("w"), willAfter5s, text("isaac/0x1/down"), text("will"))
	_ = r.join(withWill).Close()
	r.Pass(4 * time.Second)
	_ = r.join(withWill, packet(0x31, text("isaac/r"), "\x05\x02\x00\x00\x00\x1e", "x")).Close()
	r.Pass(10 * time.Second)
	r.Expect("9s got will")

	host := r.join(connectV5)
	host.Say(subscribeV5)
	r.Step()
	if got, _ := host.Take(); !strings.Contains(got, "\x02\x00\x00\x00\x14") {
		t.Errorf("got %q, want a message with 20 s left", got)
	}
	r.Pass(49 * time.Second)
	_, before := r.broker.mochi.Clients.Get("w")
	r.Pass(time.Second)
	if _, after := r.broker.mochi.Clients.Get("w"); !before || after || r.broker.mochi.Topics.Retained.Len() > 0 {
		t.Errorf("session known: %v, then %v; %d retained", before, after, r.broker.mochi.Topics.Retained.Len())
	}
}

func BenchmarkSteppedEcho(b *testing.B) {
	r := startStepped(b)
	r.attach("").Echoes = true
	host := r.join(connect, subscribeTo("isaac/+/up"))
	message, buffer := []byte(down(strings.Repeat("x", 40))), make([]byte, 1024)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = host.Write(message)
		r.Poll()
		_, _ = host.Read(buffer)
	}
}
