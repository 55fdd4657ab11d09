package host_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

var profile = protocol.DefaultProfile()

func frame(m protocol.Message) []byte {
	data, _ := profile.Append(nil, 9, m)
	return data
}

func output(h *host.Host) string {
	var lines []string
	for frame := range protocol.Frames(h.TakeOutput()) {
		lines = append(lines, frametext.Describe(profile, frame, frametext.PartNames{}))
	}
	return strings.Join(lines, "\n")
}

func attached(config host.Config) *host.Host {
	h := host.New(config)
	h.LinkUp(0)
	return h
}

func TestAnswers(t *testing.T) {
	damaged := func(m protocol.Message) []byte {
		data := frame(m)
		data[len(data)-1]++
		return data
	}
	for _, c := range []struct {
		input []byte
		want  string
	}{
		{frame(&protocol.Hello{ProtoVer: 1}), "HELLO_ACK #0 proto_ver=1 host_time_ms=7"},
		{frame(&protocol.Hello{ProtoVer: 2}), "ERR #0 code=UNSUPPORTED"},
		{frame(&protocol.Ping{TimeMs: 5}), "PONG #0 t_ms=5"},
		{damaged(&protocol.Enc{}), "NACK #0 seq=9"},
		{damaged(&protocol.Nack{}), ""},
		{frame(&protocol.Err{Code: 1}), ""},
		{protocol.AppendFrame(nil, 0x66, 0, nil), "ERR #0 code=BAD_TYPE"},
		{protocol.AppendFrame(nil, 0x21, 0, nil), "ERR #0 code=BAD_LENGTH"},
	} {
		h := attached(host.Config{})
		h.Input(7*time.Millisecond, c.input)
		if got := output(h); !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%x was answered with %q, want %q", c.input, got, c.want)
		}
	}
}

func TestPingsEvery250msWithNoBurstAfterAStall(t *testing.T) {
	h := attached(host.Config{})
	for _, ms := range []time.Duration{249, 253, 499, 500, 5000, 5249} {
		h.Advance(ms * time.Millisecond)
	}
	if got, want := output(h), "PING #0 t_ms=253\nPING #1 t_ms=500\nPING #2 t_ms=5000"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAFloodOfUnknownFramesIsNotAnsweredInKind(t *testing.T) {
	h := attached(host.Config{})
	h.Input(0, bytes.Repeat(protocol.AppendFrame(nil, 0x66, 0, nil), 1000))
	if answers := strings.Count(output(h), "ERR"); answers != 200 {
		t.Errorf("%d answers", answers)
	}
}

func TestRefusals(t *testing.T) {
	teleop := &protocol.CmdMode{Mode: protocol.ModeTeleop}
	for _, c := range []struct {
		hello protocol.Hello
		send  protocol.Message
		want  error
	}{
		{protocol.Hello{ProtoVer: 1, BodyHash: [32]byte{1}}, teleop, nil},
		{protocol.Hello{ProtoVer: 1}, teleop, host.ErrWrongBody},
		{protocol.Hello{ProtoVer: 1}, &protocol.CmdStop{}, nil},
		{protocol.Hello{ProtoVer: 2}, &protocol.CmdStop{}, host.ErrNewerBoard},
	} {
		h := attached(host.Config{BodyHash: &[32]byte{1}})
		h.Input(0, frame(&c.hello))
		if err := h.Send(c.send); !errors.Is(err, c.want) {
			t.Errorf("%s after %+v: %v, want %v", protocol.TypeOf(c.send), c.hello, err, c.want)
		}
	}
	if err := host.New(host.Config{}).Send(teleop); !errors.Is(err, host.ErrLinkDown) {
		t.Errorf("with no link: %v", err)
	}
}
