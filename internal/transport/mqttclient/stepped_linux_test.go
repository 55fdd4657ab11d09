package mqttclient

import (
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/broker"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/steptest"
)

const steppedHello = "\x30\x13\x00\x0cisaac/0x1/uphello"

func openStepped(t *testing.T, run *steptest.Run, url, caFile string) *steptest.Robot {
	robot := run.Start("", NewStepped(run.Loop, transporttest.Must(ParseTarget(url, caFile))(t), "id"))
	robot.Open("0x1")
	return robot
}

// answer accepts a connection, and sends each answer after a request.
func answer(t *testing.T, run *steptest.Run, listener net.Listener, answers ...string) steptest.Conn {
	run.Step()
	conn := steptest.Adopt(t, transporttest.Must(listener.Accept())(t))
	for _, text := range answers {
		if request, _ := conn.Take(); request == "" {
			t.Fatalf("no request came for the answer %q", text)
		}
		conn.Say(text)
		run.Step()
	}
	return conn
}

func TestSteppedSession(t *testing.T) {
	run, listener := steptest.New(t), listen(t)
	url := "tcp://" + listener.Addr().String()
	robot := openStepped(t, run, url, "")
	server := answer(t, run, listener, connack, "\x30\x04\x00\x01tx"+suback+"\x32\x06\x00\x01t\x00")
	run.Expect("0s up")
	server.Expect(steppedHello)
	server.Say("\x07a")
	run.Expect("0s got a")
	server.Expect("\x40\x02\x00\x07")

	robot.Send([]byte("hello"))
	robot.Open("0x1")
	run.Expect("0s down <nil>")
	server.ExpectEnd(steppedHello + "\xe0\x00")

	run.Pass(sessionGap)
	server = answer(t, run, listener, connack, suback)
	run.Pass(5 * time.Second)
	server.Expect(steppedHello + "\xc0\x00")
	server.Say("\xd0\x00")
	run.Pass(time.Minute)
	run.Expect("20ms up", "25.02s down lost the connection to "+url+": the broker has not answered pings for 15s")
	server.ExpectEnd("\xc0\x00\xc0\x00\xc0\x00")
}

func TestSteppedCausesOfFailure(t *testing.T) {
	for name, test := range map[string]struct {
		answers []string
		closes  bool
		want    string
	}{
		"silent":       {nil, false, "10s down cannot connect to %s: no answer within 10s"},
		"refusal":      {[]string{"\x20\x02\x00\x02"}, false, `0s down cannot connect to %s: the broker rejected the client id "id"`},
		"bad length":   {[]string{"\x20\xff\xff\xff\xff"}, false, "0s down cannot connect to %s: the peer sent something that is not MQTT 3.1.1"},
		"wrong answer": {[]string{connack, connack}, false, "0s down cannot connect to %s: the peer sent something that is not MQTT 3.1.1"},
		"closed":       {[]string{connack}, true, "0s down cannot connect to %s: the broker closed the connection"},
	} {
		t.Run(name, func(t *testing.T) {
			run, listener := steptest.New(t), listen(t)
			url := "tcp://" + listener.Addr().String()
			openStepped(t, run, url, "")
			if server := answer(t, run, listener, test.answers...); test.closes {
				_ = server.Close()
			}
			run.Pass(time.Minute)
			run.Expect(fmt.Sprintf(test.want, url))
		})
	}
}

func TestSteppedDialIsRefusedAtOnce(t *testing.T) {
	run, listener := steptest.New(t), listen(t)
	url := "tcp://" + listener.Addr().String()
	_ = listener.Close()
	openStepped(t, run, url, "")
	run.Expect("0s down cannot connect to " + url + ": connection refused; nothing is listening there")
}

func TestSteppedDialIntoAFullBacklogIsRetriedOnVirtualTime(t *testing.T) {
	run, listener := steptest.New(t), listen(t)
	_ = transporttest.Must(listener.(*net.TCPListener).SyscallConn())(t).Control(func(fd uintptr) { _ = syscall.Listen(int(fd), 0) })
	transporttest.Dial(t, listener.Addr().String())
	openStepped(t, run, listener.Addr().String(), "")
	run.Pass(5 * time.Millisecond)
	answer(t, run, listener)
	run.Pass(2 * time.Millisecond)
	answer(t, run, listener, connack, suback)
	run.Expect("7ms up")
}

func TestSteppedFleetConnectsInOrder(t *testing.T) {
	run := steptest.New(t)
	b := transporttest.Must(broker.StartStepped(run.Loop, "0"))(t)
	defer b.Close()
	target := transporttest.Must(ParseTarget(strings.Replace(b.URL(), "127.0.0.1", "localhost", 1), ""))(t)
	var want []string
	for i := range 2*maxDials + 1 {
		name := fmt.Sprint(i, " ")
		run.Start(name, NewStepped(run.Loop, target, name)).Open(name)
		want = append(want, name+"0s up")
	}
	run.Expect(want...)
}

// The broker runs on the real clock here, as one on another machine would.
func TestSteppedTLS(t *testing.T) {
	run := steptest.New(t)
	listener, caFile := listenTLS(t)
	url := "ssl://" + listener.Addr().String()
	serveMochi(t, listener)
	robot := openStepped(t, run, strings.Replace(url, "//", "//ann:secret@", 1), caFile)
	run.Await("0s up")
	robot.Hangup()
	run.Expect("0s down <nil>")

	openStepped(t, run, url, "")
	run.Await("0s down cannot connect to " + url +
		": the broker's certificate is signed by an unknown authority; pass its CA certificate with --mqtt-ca")

	silent := "ssl://" + listen(t).Addr().String()
	openStepped(t, run, silent, "")
	run.Pass(time.Minute)
	run.Expect("10s down cannot connect to " + silent + ": no answer within 10s")
}
