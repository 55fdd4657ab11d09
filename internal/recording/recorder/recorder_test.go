package recorder

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// frame returns an intact frame of a type that no board knows.
func frame(seq byte) []byte { return protocol.AppendFrame(nil, 0x7F, seq, []byte("test")) }

// recordedRobot returns a robot on one link that records to path.
func recordedRobot(t *testing.T, recorder *Recorder, path string, link sim.Link) *sim.Robot {
	t.Helper()
	config := sim.Config{Body: transporttest.Must(bodies.Load(nil, "isaac", bodies.Options{}))(t), Links: []sim.Link{link}}
	if err := recorder.Add(path, &config); err != nil {
		t.Fatal(err)
	}
	return transporttest.Must(sim.New(config))(t)
}

func mustClose(t *testing.T, recorder *Recorder) {
	t.Helper()
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
}

func readRecords(t *testing.T, path string) (records []protocol.Record) {
	t.Helper()
	reader := protocol.NewRecordingReader(bytes.NewReader(transporttest.Must(os.ReadFile(path))(t)))
	for {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return records
		} else if err != nil {
			t.Fatal(err)
		}
		record.Frame = slices.Clone(record.Frame)
		records = append(records, record)
	}
}

// scriptedHost keeps what it receives, and sends only what a test gives it.
type scriptedHost struct{ received, output []byte }

func (*scriptedHost) LinkUp(time.Duration)                 {}
func (*scriptedHost) LinkDown(time.Duration)               {}
func (h *scriptedHost) Input(_ time.Duration, data []byte) { h.received = append(h.received, data...) }
func (*scriptedHost) Advance(time.Duration)                {}
func (*scriptedHost) NextDue() time.Duration               { return sim.Never }
func (h *scriptedHost) TakeOutput() (output []byte) {
	output, h.output = h.output, nil
	return output
}

func TestARecordingHoldsTheIntactFramesOfBothDirections(t *testing.T) {
	path, recorder, peer := filepath.Join(t.TempDir(), "frames.bin"), New(false), new(scriptedHost)
	bench := sim.NewBench(recordedRobot(t, recorder, path, sim.USB), peer)
	intact, corrupt := frame(1), frame(2)
	corrupt[len(corrupt)-1]++
	for _, piece := range [][]byte{corrupt, intact[:3], intact[3:]} {
		bench.Run(10 * time.Millisecond)
		peer.output = piece
		bench.Exchange()
	}
	bench.Run(time.Second)
	mustClose(t, recorder)

	var sentAt []uint32
	var rest []byte
	for _, record := range readRecords(t, path) {
		if bytes.Equal(record.Frame, intact) {
			sentAt = append(sentAt, record.HostTimeMs)
		} else {
			rest = append(rest, record.Frame...)
		}
	}
	if !slices.Equal(sentAt, []uint32{30}) {
		t.Errorf("the host's frame is recorded at %v ms, want once at 30", sentAt)
	}
	if len(rest) == 0 || !bytes.Equal(rest, peer.received) {
		t.Errorf("the other frames are %x, but the host received %x", rest, peer.received)
	}
}

func TestALiveRunReplacesARecordingOnlyOnceAHostTakesPart(t *testing.T) {
	for name, test := range map[string]struct {
		link     sim.Link
		peer     sim.Peer
		replaces bool
	}{
		"no host":          {sim.USB, nil, false},
		"a silent host":    {sim.USB, new(scriptedHost), true},
		"a broker alone":   {sim.MQTT, new(scriptedHost), false},
		"a host over MQTT": {sim.MQTT, host.New(host.Config{}), true},
	} {
		path, earlier := filepath.Join(t.TempDir(), "frames.bin"), protocol.Record{Frame: frame(1)}.Append(nil)
		if err := os.WriteFile(path, earlier, 0o600); err != nil {
			t.Fatal(err)
		}
		recorder := New(true)
		sim.NewBench(recordedRobot(t, recorder, path, test.link), test.peer).Run(time.Second)
		mustClose(t, recorder)
		replaced := !bytes.Equal(transporttest.Must(os.ReadFile(path))(t), earlier)
		if replaced != test.replaces || slices.Contains(recorder.Unreplaced(), path) == replaced {
			t.Errorf("%s: replaced is %v, and Unreplaced gives %q", name, replaced, recorder.Unreplaced())
		}
	}
}

func TestALiveRecordingGrowsUntilItsFileIsTakenAway(t *testing.T) {
	path, recorder := filepath.Join(t.TempDir(), "frames.bin"), New(true)
	bench := sim.NewBench(recordedRobot(t, recorder, path, sim.USB), host.New(host.Config{}))
	for second := range uint32(2) {
		bench.Run(time.Second)
		err := recorder.Flush()
		if records := readRecords(t, path); err != nil || records[len(records)-1].HostTimeMs < second*1000+900 {
			t.Errorf("after %d s, the error is %v and the last record is %+v", second+1, err, records[len(records)-1])
		}
	}
	if err := os.Remove(path); err != nil {
		t.Error(err)
	}
	bench.Run(time.Second)
	if flushed, closed := recorder.Flush(), recorder.Close(); flushed == nil || closed == nil || !strings.Contains(closed.Error(), path+" ends early") {
		t.Errorf("Flush gave %v, and Close gave %v", flushed, closed)
	}
}
