package trace_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/run/trace"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

// traced boots an Isaac for "usb" or a rover for "bus", and returns the lines of that link, which grow as it runs.
func traced(t *testing.T, link string) (*simtest.Rig, *[]string) {
	var lines []string
	config := sim.Config{Body: simtest.Body(t, map[string]string{"usb": "isaac", "bus": "rover"}[link]), Profile: protocol.DefaultProfile()}
	config.Observe(sim.Observer{Passage: func(p sim.Passage) {
		if a := trace.Of(p, config.Profile, config.Body); p.LinkIndex == map[string]int{"usb": 0, "bus": 1}[link] {
			lines = append(lines, fmt.Sprintf("%s %s {%x}", p.Direction, trace.Line(a.Text, a.Outcome, a.Sent), a.Shown))
		}
	}})
	r := simtest.With(t, config)
	r.Send(&protocol.HelloAck{ProtoVer: protocol.Version})
	r.Run(100 * time.Millisecond)
	lines = nil
	return r, &lines
}

// wantLines checks the lines that match a pattern, one by one.
func wantLines(t *testing.T, lines []string, only string, want ...string) {
	t.Helper()
	chosen := regexp.MustCompile(only)
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !chosen.MatchString(line) })
	if !slices.EqualFunc(lines, want, func(line, pattern string) bool { return regexp.MustCompile(pattern).MatchString(line) }) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(lines, "\n"), strings.Join(want, "\n"))
	}
}

var ping = protocol.AppendFrame(nil, 0x03, 9, []byte{5, 0, 0, 0})

func TestEachFrameIsReportedOnceWithItsFate(t *testing.T) {
	const plain = `PING #9 t_ms=5 \{a55a`
	for fault, want := range map[string][]string{
		"on: left, do: stall":                             {plain},
		"on: usb, dir: to_board, do: drop":                {`t_ms=5 \[dropped by a fault\]`},
		"on: usb, dir: to_board, do: corrupt, in: crc":    {`bad CRC.*\[corrupted by a fault, refused with NACK #\d+ seq=9; sent as PING #9 t_ms=5\]`},
		"on: usb, dir: to_board, do: corrupt, in: magic":  {`12 bytes.*\[corrupted by a fault, skipped by the board; sent as PING`},
		"on: usb, dir: to_board, do: truncate, keep: 7":   {`7 bytes: PING #9.*\[truncated by a fault; sent as PING.*\{a55a0400030905\}`},
		"on: usb, dir: to_board, do: duplicate":           {plain, `\[duplicated by a fault\]`},
		"on: usb, dir: to_board, do: delay, by: 30ms":     {`\[delayed by 30ms\]`},
		"on: usb, dir: to_board, do: split, gap: 1ms":     {`t_ms=5 \[delayed by 12ms\]`},
		"on: usb, dir: to_board, do: garbage, size: 3":    {`3 bytes.*\[injected by a fault, skipped by the board\] \{\w{6}\}`, plain},
		"on: usb, dir: to_board, do: inject, bytes: a55a": {`2 bytes \[injected by a fault\]`, `2 bytes \[skipped by the board\]`, plain},
		"on: usb, do: half_open":                          {`\[lost: the link was down\]`},
		"on: head, do: hang":                              {`\[lost: the board was off or hung\]`},
	} {
		t.Run(fault, func(t *testing.T) {
			r, lines := traced(t, "usb")
			r.Fault("{" + fault + "}")
			r.Run(time.Millisecond)
			r.Write(ping)
			r.Run(100 * time.Millisecond)
			wantLines(t, *lines, "^to_board", want...)
		})
	}
}

func TestARefusedFrameComesJustBeforeItsAnswer(t *testing.T) {
	r, lines := traced(t, "usb")
	r.Send(simtest.Teleop(99, 1)...)
	wantLines(t, *lines, "CMD|ERR", `CMD_MODE[^\[]*$`, `CMD_ACTUATOR.*\[refused with ERR #\d+ code=BAD_INDEX`, `^to_host ERR[^\[]*$`)
}

func TestBytesThatUpsetTheDecoderAreAccountedFor(t *testing.T) {
	r, lines := traced(t, "usb")
	r.Write([]byte("\xa5\x5a\xff\xffhello"))
	r.Write(ping[:7])
	r.Write(ping)
	r.Write(ping[:7])
	r.Run(time.Second)
	r.Write(ping)
	wantLines(t, *lines, "^to_board", `9 bytes.*65535 is over the limit.*skipped by the board\] \{\}`,
		`bad CRC.*refused with NACK`, `7 bytes.*skipped`, `PING.*read as the rest of an unfinished frame`,
		`7 bytes: PING.*the rest never came`, `PING #9 t_ms=5 \{`)
}

func TestFramesOnTheirWayAreLostWithTheLink(t *testing.T) {
	r, lines := traced(t, "usb")
	r.Fault("{on: usb, dir: to_host, type: PONG, do: delay, by: 1s}")
	r.Write(ping)
	r.Fault("{on: usb, do: disconnect}")
	r.Run(2 * time.Second)
	wantLines(t, *lines, "PONG", `\[delayed by .*, lost: the link was down\]`)
}

func TestAFullUARTLosesFrames(t *testing.T) {
	r, lines := traced(t, "bus")
	const sent = 400
	r.Write(slices.Repeat(ping, sent))
	r.Run(2 * time.Second)
	all := strings.Join(*lines, "\n")
	if count := strings.Count(all, "to_board PING"); count != sent || !strings.Contains(all, "the line's buffer was full") {
		t.Errorf("%d of %d frames were reported, or none as lost", count, sent)
	}
}

func TestNoFaultShowsASecret(t *testing.T) {
	for _, fault := range []string{"corrupt, bits: 8, in: any", "corrupt, in: length", "truncate", "garbage", "split", "drop"} {
		r, lines := traced(t, "usb")
		r.Fault("{on: usb, dir: to_board, do: " + fault + "}")
		payload, _ := protocol.EncodeCBOR(protocol.Tree{"psk": "zzzzzzzzzzzz"})
		for range 300 {
			r.Write(slices.Concat(ping, r.Encode(&protocol.Provision{CBOR: payload})))
			r.Run(20 * time.Millisecond)
		}
		wantLines(t, *lines, "zzz|7a7a7a")
	}
}

func TestWatchingPassagesAllocatesNothingInSteadyState(t *testing.T) {
	var passages int
	config := sim.Config{Body: simtest.Body(t, "isaac")}
	config.Observe(sim.Observer{Passage: func(sim.Passage) { passages++ }})
	robot, err := sim.New(config)
	if err != nil {
		t.Fatal(err)
	}
	bench := sim.NewBench(robot, host.New(host.Config{}))
	bench.Run(5 * time.Second)
	if count := testing.AllocsPerRun(5, func() { bench.Run(time.Second) }); count > 0 || passages == 0 {
		t.Errorf("%v allocations a second, and %d passages", count, passages)
	}
}
