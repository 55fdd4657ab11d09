package testrun

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/report"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const period = 10 * time.Millisecond

// pings is the transcript of two robots that each get a PING in every period, up to
// the time end. change may alter each frame of the second robot.
func pings(t *testing.T, limit int, end time.Duration, change func(*sim.Traffic)) *transcript {
	frames, body := &transcript{limit: limit}, simtest.Body(t, "isaac.yaml")
	for number := range 2 {
		frames.watch(&sim.Config{Body: body, Number: number, Profile: protocol.DefaultProfile()})
	}
	for at := time.Duration(0); at <= end; at += period {
		traffic := sim.Traffic{At: at, Link: "usb", Direction: protocol.ToBoard, Frame: encode(t, &protocol.Ping{TimeMs: 7})}
		frames.add(0, traffic)
		if change != nil {
			change(&traffic)
		}
		frames.add(1, traffic)
	}
	return frames
}

func encode(t *testing.T, m protocol.Message) protocol.Frame {
	return transporttest.Must(protocol.DefaultProfile().Append(nil, 0, m))(t)
}

func changeAt(at time.Duration, frame protocol.Frame, delay time.Duration) func(*sim.Traffic) {
	return func(traffic *sim.Traffic) {
		if traffic.At == at {
			traffic.Frame, traffic.At = frame, at+delay
		}
	}
}

func TestTranscriptsAreComparedForAsLongAsBothRunsLasted(t *testing.T) {
	const end = time.Minute
	same, other := encode(t, &protocol.Ping{TimeMs: 7}), encode(t, &protocol.Ping{TimeMs: 8})
	const usual = "40.000 s isaac-1 usb to_board PING #0 t_ms=7"
	for name, c := range map[string]struct {
		limit  int
		lasts  time.Duration
		change func(*sim.Traffic)
		want   *report.Difference
	}{
		"the same":           {keptBytes, end, nil, nil},
		"longer":             {keptBytes, 2 * end, changeAt(end+period, other, 0), nil},
		"other bytes":        {keptBytes, end, changeAt(40*time.Second, other, 0), &report.Difference{At: 40, Robot: "isaac-1", First: usual, Second: "40.000 s isaac-1 usb to_board PING #0 t_ms=8"}},
		"another time":       {keptBytes, end, changeAt(40*time.Second, same, 1), &report.Difference{At: 40, Robot: "isaac-1", First: usual, Second: "40.000000001 s isaac-1 usb to_board PING #0 t_ms=7"}},
		"the same, digested": {blockBytes, 2 * end, nil, nil},
		"digested":           {blockBytes, end, changeAt(40500*time.Millisecond, other, 0), &report.Difference{At: 40}},
	} {
		first, second := pings(t, c.limit, end, nil), pings(t, c.limit, c.lasts, c.change)
		if diff := cmp.Diff(c.want, first.compare(second, end)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if kept := len(second.blocks) * blockBytes; kept > c.limit {
			t.Errorf("%s: %d bytes were kept", name, kept)
		}
	}
}

func TestATranscriptThatStopsEarlyDiffers(t *testing.T) {
	got := pings(t, keptBytes, time.Second, nil).compare(pings(t, keptBytes, 2*time.Second, nil), 2*time.Second)
	if got == nil || got.At != 1.01 || got.First != "no more frames" {
		t.Errorf("got %+v", got)
	}
}

func TestADifferenceShowsNoSecrets(t *testing.T) {
	config := transporttest.Must(protocol.NewProvision(protocol.Tree{"ssid": "home", "psk": "hunter22"}))(t)
	secret := changeAt(0, encode(t, config), 0)
	got := pings(t, keptBytes, period, nil).compare(pings(t, keptBytes, period, secret), period)
	if got == nil || !strings.Contains(got.Second, "PROVISION") || strings.Contains(got.Second, "hunter22") {
		t.Errorf("got %+v", got)
	}
}
