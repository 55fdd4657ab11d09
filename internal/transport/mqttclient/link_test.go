package mqttclient

import (
	"bytes"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
	"go.uber.org/goleak"

	"github.com/isaac-tools/isaac-sim/internal/dev/mqttsink"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/mqtttest"
)

var hello = []byte(transporttest.Hello)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// newLink returns a link whose timers stay out of a test's way.
func newLink(t testing.TB, url, caFile string) *Link {
	link := New(transporttest.Must(ParseTarget(url, caFile))(t), "robot")
	link.connectTimeout, link.pingInterval = time.Hour, time.Hour
	return link
}

func open(t testing.TB, link *Link, robotID string) *transporttest.Robot {
	robot := transporttest.Start(t, link)
	robot.Open(robotID)
	return robot
}

func connectHost(t *testing.T, target *Target) *mqtttest.Host {
	host := mqtttest.Connect(t, target.URL(), func(options *paho.ClientOptions) {
		options.SetUsername(target.Username).SetPassword(target.Password).SetTLSConfig(target.tls)
	})
	host.Subscribe("isaac/+/up")
	return host
}

func expectCause(t *testing.T, cause error, want string) {
	t.Helper()
	if cause == nil || !strings.Contains(cause.Error(), want) || strings.Contains(cause.Error(), "secret") {
		t.Errorf("Down(%v), want %q", cause, want)
	}
}

func TestRobotAndPahoTalkThroughMochi(t *testing.T) {
	secure, caFile := listenTLS(t)
	for scheme, test := range map[string]struct {
		listener net.Listener
		caFile   string
	}{"tcp": {listen(t), ""}, "ssl": {secure, caFile}} {
		t.Run(scheme, func(t *testing.T) {
			link := newLink(t, scheme+"://ann:secret@"+serveMochi(t, test.listener).Addr(), test.caFile)
			host := connectHost(t, link.target)
			robot := open(t, link, "0x1")
			host.Expect("isaac/0x1/up", hello)

			burst := transporttest.Frames(60)
			robot.Send(burst...)
			host.Expect("isaac/0x1/up", burst...)

			oversized := bytes.Join(burst, nil)
			host.Publish("isaac/0x2/down", []byte("for another robot"))
			host.Publish("isaac/0x1/down", oversized)
			robot.AwaitReceived(oversized)

			robot.OnReceived(transporttest.Echo)
			host.Publish("isaac/0x1/down", burst[0])
			host.Expect("isaac/0x1/up", burst[0])
		})
	}
}

func TestFailedAttemptsSayWhatToDo(t *testing.T) {
	plain := serveMochi(t, listen(t)).Addr()
	listener, caFile := listenTLS(t)
	secure := serveMochi(t, listener).Addr()
	for _, test := range []struct{ url, caFile, robotID, want string }{
		{"tcp://ann:wrong-secret@" + plain, "", "0x1", "rejected the user name or password"},
		{"tcp://" + plain, "", "0x1", "wants a user name and password"},
		{"tcp://ann:secret@" + plain, "", "forbidden", "refused the subscription to isaac/forbidden/down"},
		{"ssl://ann:secret@" + secure, "", "0x1", "--mqtt-ca"},
		{"tcp://ann:secret@" + secure, "", "0x1", "start the URL with ssl://"},
		{"ssl://ann:secret@" + plain, caFile, "0x1", "start the URL with tcp://"},
	} {
		link := newLink(t, test.url, test.caFile)
		robot := open(t, link, test.robotID)
		expectCause(t, robot.AwaitDown(1), test.want)
		_ = link.Close()
		if ups, downs := robot.Counts(); ups != 0 || downs != 1 {
			t.Errorf("%s: %d Ups and %d Downs", test.url, ups, downs)
		}
	}
}

func TestBrokerAbsentThenPresentThenGone(t *testing.T) {
	// An accepted connection keeps the port ours while nothing listens on it.
	reserved := listen(t)
	addr := reserved.Addr().String()
	transporttest.Dial(t, addr)
	accept(t, reserved)
	_ = reserved.Close()

	robot := open(t, newLink(t, "ann:secret@"+addr, ""), "0x1")
	expectCause(t, robot.AwaitDown(1), "tcp://"+addr+": connection refused")
	server := serveMochi(t, transporttest.Must(net.Listen("tcp", addr))(t))
	robot.Open("0x1")
	robot.AwaitUp(1)
	server.Close()
	expectCause(t, robot.AwaitDown(2), "the broker closed the connection")
}

func TestPacketsOfASession(t *testing.T) {
	listener := listen(t)
	link := newLink(t, listener.Addr().String(), "")
	robot := open(t, link, "0x1")
	robot.Send([]byte("before the session"))

	broker := accept(t, listener)
	if got := hear[*packets.ConnectPacket](broker); !got.CleanSession || got.ProtocolVersion != 4 ||
		got.ClientIdentifier != "robot" || got.UsernameFlag || got.Keepalive == 0 {
		t.Errorf("heard %v", got)
	}
	broker.say(connack)
	if got := hear[*packets.SubscribePacket](broker); got.Topics[0] != "isaac/0x1/down" || got.Qoss[0] != 0 {
		t.Errorf("heard %v", got)
	}
	broker.say("\x30\x08\x00\x01tearly" + suback + "\x32\x06\x00\x01t\x01\x02A" + "\x34\x06\x00\x01t\x03\x04B" + "\x62\x02\x03\x04")
	robot.AwaitReceived([]byte("AB"))
	transporttest.Expect(t, broker, []byte("\x30\x13\x00\x0cisaac/0x1/uphello"+"\x40\x02\x01\x02"+"\x50\x02\x03\x04"+"\x70\x02\x03\x04"))

	robot.Do(func(link transport.Link) { link.Send([]byte("bye")) })
	_ = link.Close()
	if got, _ := io.ReadAll(broker); string(got) != "\x30\x11\x00\x0cisaac/0x1/upbye"+"\xe0\x00" {
		t.Errorf("the last bytes were %q, want the frame and DISCONNECT", got)
	}
	if cause := robot.AwaitDown(1); cause != nil {
		t.Errorf("Down(%v)", cause)
	}
}

func TestEachOpenEndsInOneDown(t *testing.T) {
	sink := transporttest.Must(mqttsink.Listen("0", nil))(t)
	defer sink.Close()
	link := newLink(t, sink.URL(), "")
	robot := transporttest.Start(t, link)
	const opens = 40
	for i := range opens {
		robot.Hangup()
		robot.Open("0x1")
		time.Sleep(time.Duration(i) * 20 * time.Microsecond) // to interrupt attempts at different stages
	}
	_ = link.Close()
	if _, downs := robot.Counts(); downs != opens {
		t.Errorf("%d Downs for %d Opens", downs, opens)
	}
}

func TestRobotChangesItsIDFromInsideReceived(t *testing.T) {
	link := newLink(t, "ann:secret@"+serveMochi(t, listen(t)).Addr(), "")
	host := connectHost(t, link.target)
	robot := open(t, link, "0x1")
	robot.OnReceived(func(link transport.Link, newID []byte) {
		link.Send([]byte("ack"))
		link.Hangup()
		link.Open(string(newID))
	})
	host.Expect("isaac/0x1/up", hello)
	host.Publish("isaac/0x1/down", []byte("0x2"))
	host.Expect("isaac/0x1/up", []byte("ack"))
	host.Expect("isaac/0x2/up", hello)
}

func TestSilentHandshakeTimesOutOrIsHungUp(t *testing.T) {
	listener := listen(t)
	robot := open(t, newLink(t, listener.Addr().String(), ""), "0x1")
	hear[*packets.ConnectPacket](accept(t, listener))
	robot.Hangup()
	if cause := robot.AwaitDown(1); cause != nil {
		t.Errorf("Down(%v) after Hangup", cause)
	}

	impatient := newLink(t, listener.Addr().String(), "")
	impatient.connectTimeout = 20 * time.Millisecond
	expectCause(t, open(t, impatient, "0x1").AwaitDown(1), "no answer within 20ms")
}

func TestPingsGoOnWhileAnsweredAndThenFindTheBrokerDead(t *testing.T) {
	t.Parallel()
	listener, caFile := listenTLS(t) // TLS must survive the deadlines that time the pings
	link := newLink(t, "ssl://"+listener.Addr().String(), caFile)
	link.pingInterval = 150 * time.Millisecond
	robot := open(t, link, "0x1")
	broker := accept(t, listener).welcome()
	for range maxUnansweredPings + 1 {
		hear[*packets.PingreqPacket](broker)
		broker.say("\xd0\x00")
	}
	expectCause(t, robot.AwaitDown(1), "has not answered pings")
}

func TestStalledBrokerCostsWholeCountedMessages(t *testing.T) {
	t.Parallel()
	listener := listen(t)
	link := newLink(t, listener.Addr().String(), "")
	robot := open(t, link, "0x1")
	broker := accept(t, listener).welcome()
	frame, sent := transporttest.Frame(0), uint64(0)
	for ; link.Dropped() < 100; sent++ {
		robot.Send(frame)
	}
	for range sent - link.Dropped() {
		if got := hear[*packets.PublishPacket](broker); !bytes.Equal(got.Payload, frame) {
			t.Fatalf("a torn message: %.32q", got.Payload)
		}
	}
	robot.Hangup()
	hear[*packets.DisconnectPacket](broker)
}

func TestSendingAllocatesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("each flush starts a goroutine on Windows")
	}
	listener := listen(t)
	link := newLink(t, listener.Addr().String(), "")
	open(t, link, "0x1")
	accept(t, listener).welcome()
	frame := make([]byte, 60)
	if allocations := testing.AllocsPerRun(100, func() { link.Send(frame); link.Flush() }); allocations > 0 {
		t.Errorf("%v allocations a message", allocations)
	}
}

func TestMoreLinksThanDialSlotsAllComeUp(t *testing.T) {
	sink := transporttest.Must(mqttsink.Listen("0", nil))(t)
	defer sink.Close()
	openFleet(t, sink, 2*maxDials)
}
