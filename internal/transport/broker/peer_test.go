package broker

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient/mqttwire"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// Packets for the client id "h" and the filter "isaac/#", as the standards lay them out.
const (
	connect     = "\x10\x0d\x00\x04MQTT\x04\x02\x00\x00\x00\x01h"
	subscribe   = "\x82\x0c\x00\x01\x00\x07isaac/#\x00"
	disconnect  = "\xe0\x00"
	connectV5   = "\x10\x0e\x00\x04MQTT\x05\x02\x00\x00\x00\x00\x01h"
	subscribeV5 = "\x82\x0d\x00\x01\x00\x00\x07isaac/#\x00"
)

// join sends each request over a new socket, and skips its short answer.
func join(t testing.TB, b *Broker, requests ...string) net.Conn {
	conn := transporttest.Dial(t, b.server.Addr())
	for _, request := range requests {
		transporttest.Must(io.WriteString(conn, request))(t)
		var header [2]byte
		transporttest.Must(io.ReadFull(conn, header[:]))(t)
		transporttest.Must(io.CopyN(io.Discard, conn, int64(header[1])))(t)
	}
	return conn
}

func TestClientThatReconnectsAtOnceKeepsItsSubscription(t *testing.T) {
	t.Parallel()
	b := start(t)
	robot := attach(t, b, "0x1")
	for range 200 {
		conn := join(t, b, connect, subscribe)
		robot.Send([]byte("x"))
		transporttest.Expect(t, conn, []byte("\x30\x0f\x00\x0cisaac/0x1/upx"))
		transporttest.Must(io.WriteString(conn, disconnect))(t)
		_ = conn.Close()
	}
}

func TestNewConnectionWaitsUntilTheOldOneUnderItsIDIsClearedUp(t *testing.T) {
	b := start(t)
	old := join(t, b, connect, subscribe)
	b.mu.Lock()
	oldPeer := b.peers["h"]
	b.mu.Unlock()
	join(t, b, connect)
	select {
	case <-oldPeer.ended:
	default:
		t.Error("CONNACK came while the old connection could still remove subscriptions")
	}
	transporttest.Must(io.ReadAll(old))(t)
}

func TestMQTT5Subscribers(t *testing.T) {
	const (
		withIdentifier = "\x82\x0f\x00\x01\x02\x0b\x07\x00\x07isaac/#\x00"
		withSizeLimit  = "\x10\x13\x00\x04MQTT\x05\x02\x00\x00\x05\x27\x00\x00\x00\x80\x00\x01h"
	)
	small, large := []byte("x"), transporttest.Frame(0)
	for name, test := range map[string]struct {
		connect, subscribe string
		frames             [][]byte
		wantEnd            string
	}{
		"plain":                   {connectV5, subscribeV5, [][]byte{small}, "\x00\x0cisaac/0x1/up\x00x"},
		"subscription identifier": {connectV5, withIdentifier, [][]byte{small}, "\x0b\x07x"},
		"packet size limit":       {withSizeLimit, subscribeV5, [][]byte{large, small}, "x"},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			robot := attach(t, b, "0x1")
			conn := join(t, b, test.connect, test.subscribe)
			robot.Send(test.frames...)
			var header [2]byte
			transporttest.Must(io.ReadFull(conn, header[:]))(t)
			body := make([]byte, header[1])
			transporttest.Must(io.ReadFull(conn, body))(t)
			if header[0] != 0x30 || !bytes.HasSuffix(body, []byte(test.wantEnd)) {
				t.Errorf("got %q %q, want a PUBLISH that ends in %q", header, body, test.wantEnd)
			}
		})
	}
}

func TestEveryMessageToASlowSubscriberArrivesOrIsCounted(t *testing.T) {
	t.Parallel()
	b := start(t)
	robot := attach(t, b, "0x1")
	conn := join(t, b, connect, subscribe)
	frame, sent := transporttest.Frame(0), uint64(0)
	for ; b.Dropped() < 100; sent++ {
		robot.Send(frame)
	}
	transporttest.Must(io.WriteString(conn, "\xc0\x00"))(t) // the answer to a ping marks the end
	input, arrived := mqttwire.NewReader(conn, 64<<10), uint64(0)
	for {
		packet, _, err := input.Next(func(payload []byte) {
			if bytes.Equal(payload, frame) {
				arrived++
			}
		})
		if transporttest.Must(packet, err)(t) != nil {
			break
		}
	}
	if arrived+b.Dropped() != sent {
		t.Errorf("%d arrived and %d were dropped, of %d", arrived, b.Dropped(), sent)
	}
}

func TestCloseOutlastsSilentAndStalledClients(t *testing.T) {
	t.Parallel()
	b := start(t)
	robot := attach(t, b, "0x1")
	silent := join(t, b)
	join(t, b, connect, subscribe)
	robot.Send(transporttest.Frames(10_000)...)
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	transporttest.Must(io.ReadAll(silent))(t)
}

// BenchmarkFleetToOneSubscriber sends flat out. A shared subscription shows what
// each message costs through mochi's inline Publish.
func BenchmarkFleetToOneSubscriber(b *testing.B) {
	for name, request := range map[string]string{
		"wildcard": subscribe,
		"shared":   "\x82\x15\x00\x01\x00\x10$share/g/isaac/#\x00",
	} {
		b.Run(name, func(b *testing.B) {
			server := start(b)
			robots := make([]*transporttest.Robot, 2000)
			for i := range robots {
				robots[i] = attach(b, server, fmt.Sprintf("0x%064x", i))
			}
			conn := join(b, server, connect, request)
			go func() {
				_, _ = io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{conn}, make([]byte, 1<<20))
			}()
			frames := [][]byte{make([]byte, 45)}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				robots[i%len(robots)].Send(frames...)
			}
			b.ReportMetric(float64(server.Dropped())/float64(b.N), "dropped/op")
		})
	}
}
