package boards_test

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestBadFrames(t *testing.T) {
	r := simtest.New(t, "isaac")
	want(t, "bad CRC", r.Write(damaged(protocol.AppendFrame(nil, 0x11, 42, nil))), []protocol.Message{&protocol.Nack{Seq: 42}})
	wantErr(t, "unknown type", r.Write(protocol.AppendFrame(nil, 0x66, 0, nil)), 1)
	wantErr(t, "a board's own type", r.Send(&protocol.Log{}), 1)
	wantErr(t, "short PING", r.Write(protocol.AppendFrame(nil, 0x03, 0, []byte{1})), 2)
	want(t, "trailing bytes", r.Write(protocol.AppendFrame(nil, 0x03, 0, []byte{1, 0, 0, 0, 9})), []protocol.Message{&protocol.Pong{TimeMs: 1}})
}

func TestWhatIsNeverAnswered(t *testing.T) {
	r := simtest.New(t, "isaac")
	want(t, "ERR, NACK and PONG", r.Send(&protocol.Err{Code: 1}, &protocol.Nack{}, &protocol.Pong{}), nil)
	want(t, "a damaged NACK", r.Write(damaged(r.Encode(&protocol.Nack{}))), nil)
	want(t, "an oversized length", r.Write([]byte{0xA5, 0x5A, 0x01, 0x04, 0x03, 0x00}), nil)
}

func TestAPartialFrameLasts200ms(t *testing.T) {
	r := simtest.New(t, "isaac")
	ping, pong := r.Encode(&protocol.Ping{}), []protocol.Message{&protocol.Pong{}}
	r.Write(ping[:3])
	r.Run(199 * ms)
	r.Write(ping[3:7])
	r.Run(199 * ms)
	want(t, "a slow frame", r.Write(ping[7:]), pong)
	r.Write(ping[:7])
	r.Run(200 * ms)
	want(t, "a frame after a stale start", r.Write(ping), pong)
	r.Write(ping[:7])
	newSession(t, r, 0)
	r.Run(0)
	want(t, "a frame in a new session", r.Write(ping), pong)
}

func TestEachLinkHasItsOwnDecoder(t *testing.T) {
	r := simtest.New(t, "isaac", sim.USB, sim.MQTT)
	ping := r.Encode(&protocol.Ping{TimeMs: 1})
	r.Taps[0].Write(ping[:7])
	want(t, "MQTT", r.Taps[1].Send(&protocol.Ping{TimeMs: 2}), []protocol.Message{&protocol.Pong{TimeMs: 2}})
	want(t, "USB", r.Taps[0].Write(ping[7:]), []protocol.Message{&protocol.Pong{TimeMs: 1}})
}
