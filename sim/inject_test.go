package sim_test

import (
	"bytes"
	"errors"
	"io"
	"math/bits"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// silentPipe is to a robot that streams nothing, whose HELLO has been read.
func silentPipe(t *testing.T, faults ...string) *sim.Pipe {
	t.Helper()
	pipe, err := sim.NewPipe(sim.Config{Body: simtest.Body(t, "boards: [{id: base, transport: usb-serial}]")})
	if err != nil {
		t.Fatal(err)
	}
	pipe.Timeout = 10 * time.Millisecond
	readAll(pipe)
	for _, fault := range faults {
		if _, err := pipe.Robot.Inject(fault); err != nil {
			t.Fatal(err)
		}
	}
	return pipe
}

func readAll(pipe *sim.Pipe) []byte {
	data, _ := io.ReadAll(pipe) // it always ends in a timeout
	return data
}

var pingFrame, _ = protocol.DefaultProfile().Append(nil, 0, &protocol.Ping{TimeMs: 7})

// answer writes a PING in pieces of a size, and returns what comes back.
func answer(pipe *sim.Pipe, pieceSize int) []byte {
	for at := 0; at < len(pingFrame); at += pieceSize {
		_, _ = pipe.Write(pingFrame[at:min(at+pieceSize, len(pingFrame))]) // a failure shows as no answer
	}
	return readAll(pipe)
}

func TestCorruptFlipsItsBitsInItsRegion(t *testing.T) {
	pong := answer(silentPipe(t), 99)
	for region, within := range map[string][2]int{
		"magic": {0, 2}, "length": {2, 4}, "type": {4, 5}, "seq": {5, 6}, "payload": {6, 10}, "crc": {10, 12}, "body": {4, 12}, "any": {0, 12},
	} {
		damaged, inside, outside := answer(silentPipe(t, "{on: usb, do: corrupt, dir: to_host, bits: 7, in: "+region+"}"), 99), 0, 0
		for i := range pong {
			if flipped := bits.OnesCount8(pong[i] ^ damaged[i]); within[0] <= i && i < within[1] {
				inside += flipped
			} else {
				outside += flipped
			}
		}
		if inside != 7 || outside != 0 {
			t.Errorf("%s: %x became %x", region, pong, damaged)
		}
	}
}

func TestFaultsChangeBytesAsTheySay(t *testing.T) {
	pong := answer(silentPipe(t), 99)
	if got := answer(silentPipe(t, "{on: usb, do: truncate, dir: to_host, keep: 5}"), 99); !bytes.Equal(got, pong[:5]) {
		t.Errorf("truncated to %x", got)
	}
	const garbage = "{on: usb, do: garbage, dir: to_host, size: 5}"
	if got := answer(silentPipe(t, garbage, garbage, garbage), 99); len(got) != 15+len(pong) || !bytes.HasSuffix(got, pong) {
		t.Errorf("with garbage, %x", got)
	}
}

func TestAFaultSeesFramesHoweverAHostCutsThem(t *testing.T) {
	for _, size := range []int{1, 5, 99} {
		if got := answer(silentPipe(t, "{on: usb, do: duplicate, type: PING}"), size); len(got) != 2*len(pingFrame) {
			t.Errorf("in pieces of %d, the answer is %x", size, got)
		}
	}
}

func TestAFaultThatIsEndedFirstNeverBegins(t *testing.T) {
	pipe := silentPipe(t)
	fault, err := pipe.Robot.ParseFault("{on: base, do: hang}")
	if err != nil {
		t.Fatal(err)
	}
	pipe.Robot.End(pipe.Robot.Schedule(fault, time.Second), 0)
	pipe.Run(2 * time.Second)
	if len(pipe.Robot.Faults()) > 0 {
		t.Error("it began")
	}
}

func TestAPipeClosesWithItsLinkAndComesBack(t *testing.T) {
	pipe := silentPipe(t, "{on: usb, do: disconnect, for: 15ms}")
	_, writeErr := pipe.Write(pingFrame)
	if _, readErr := pipe.Read(make([]byte, 1)); !errors.Is(writeErr, io.ErrClosedPipe) || !errors.Is(readErr, io.ErrClosedPipe) {
		t.Errorf("while it is down: %v, %v", writeErr, readErr)
	}
	if hello := readAll(pipe); len(hello) == 0 || !protocol.DefaultProfile().Is(hello, protocol.TypeHello) {
		t.Errorf("then %x", hello)
	}
}

func TestTheGoAPIChecksNamesAndRanges(t *testing.T) {
	robot := silentPipe(t).Robot
	_, injectErr := robot.Inject("{on: usb, do: dorp}")
	_, getErr := robot.Get("cell.sco")
	for want, err := range map[string]error{
		`did you mean "drop"`: injectErr, `did you mean "cell.soc"`: getErr,
		"goes from 0 to 1": robot.Set("cell.soc", 50), "cannot be set": robot.Set("time", 1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARobotKeepsNoneOfTheMemoryThatABurstTook(t *testing.T) {
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac.yaml")})
	if err != nil {
		t.Fatal(err)
	}
	bench := sim.NewBench(robot, host.New(host.Config{}))
	bench.Run(time.Second)
	before := liveHeap()
	if _, err := robot.Inject("{on: usb, do: delay, by: 100s, for: 100s, dir: to_host}"); err != nil {
		t.Fatal(err)
	}
	bench.Run(101 * time.Second)
	if grown := liveHeap() - before; grown > 100<<10 {
		t.Errorf("the heap has grown by %d bytes", grown)
	}
	runtime.KeepAlive(bench)
}

func TestAnInputWithoutItsFaultIsRefused(t *testing.T) {
	err := silentPipe(t).Robot.Apply(sim.Input{At: sim.Present, Kind: sim.BeginFault})
	if err == nil || !strings.Contains(err.Error(), "ParseFault") {
		t.Errorf("got %v", err)
	}
}
