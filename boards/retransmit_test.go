package boards_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

const winch = 4 // of the rover, on its arm

var sessions = flag.Int("sessions", 200, "how many sessions of commands are played with a corrupted frame")

// pingFor runs a rig whose host pings on time.
func pingFor(r *simtest.Rig, d time.Duration) {
	for range d / protocol.PingInterval {
		r.Run(protocol.PingInterval)
		r.Send(&protocol.Ping{TimeMs: uint32(r.Robot.Now() / ms)})
	}
}

// randomCommand is mostly a CMD_ACTUATOR for the rover's arm.
func randomCommand(random *rand.Rand) protocol.Message {
	switch random.IntN(10) {
	case 0:
		return &protocol.CmdStop{}
	case 1:
		return &protocol.CmdMode{Mode: protocol.Mode(random.IntN(4))}
	case 2, 3:
		return &protocol.CmdMode{Mode: protocol.ModeTeleop}
	case 4:
		return simtest.Actuate(winch, 0)
	case 5:
		return simtest.Actuate(0, random.IntN(1000), 5, random.IntN(1000))
	case 6, 7:
		return simtest.Actuate(1, 600+random.IntN(1000))
	}
	return simtest.Actuate(winch, random.IntN(1000))
}

// playSession sends the commands of a seed, in bursts and with pauses. Three
// hosts in four ping; the others leave the boards to make safety stops.
func playSession(t *testing.T, body *bodies.Body, seed uint64, fault string) *simtest.Rig {
	t.Helper()
	r, random := simtest.With(t, sim.Config{Body: body, Seed: seed}), rand.New(rand.NewPCG(seed, 1))
	if fault != "" {
		r.Fault(fault)
	}
	pingDue := sim.Never
	if seed%4 > 0 {
		pingDue = 0
	}
	pause := func(d time.Duration) {
		end := r.Robot.Now() + d
		for ; pingDue <= end; pingDue += protocol.PingInterval {
			r.Advance(pingDue)
			r.Send(&protocol.Ping{TimeMs: uint32(pingDue / ms)})
		}
		r.Advance(end)
	}
	r.Send(simtest.Teleop(1, 1500, winch, 300)...)
	for range 1 + random.IntN(20) {
		pause([]time.Duration{0, 0, 0, 100 * time.Microsecond, 7 * ms, 73 * ms, 73 * ms, 311 * ms}[random.IntN(8)])
		r.Send(randomCommand(random))
	}
	pause([]time.Duration{10 * ms, 611 * ms}[random.IntN(2)])
	r.Run(5 * ms)
	return r
}

func TestOneCorruptedFrameOnABusChangesNoOutcome(t *testing.T) {
	body, nacked := simtest.Body(t, "rover"), map[string]int{}
	outcome := func(r *simtest.Rig) []int { return append(commands(r), int(r.Robot.Board(1).Status().Mode)) }
	for seed := range uint64(*sessions) {
		random := rand.New(rand.NewPCG(seed, 2))
		clean := outcome(playSession(t, body, seed, ""))
		for _, place := range []string{"length", "type", "seq", "payload", "crc"} {
			direction := []string{"to_board", "to_board", "to_board", "to_host"}[random.IntN(4)]
			fault := fmt.Sprintf("{on: arm_link, do: corrupt, dir: %s, in: %s, nth: %d, bits: %d}", direction, place, 1+random.IntN(12), 1+random.IntN(2))
			r := playSession(t, body, seed, fault)
			if r.Count(boards.NackSent) == 0 && direction == "to_board" {
				continue // see TestDamageThatGetsNoNackLosesTheCommand
			}
			want(t, fmt.Sprintf("seed %d with %s", seed, fault), outcome(r), clean)
			for _, traffic := range r.UART {
				if kind, known := protocol.DefaultProfile().Type(traffic.Frame.ID()); known && !traffic.Frame.Intact() {
					nacked[place]++
					nacked[kind.String()]++
				}
			}
		}
	}
	for _, tried := range []string{"length", "type", "seq", "payload", "crc", "HELLO", "HELLO_ACK", "PING", "PONG", "CMD_ACTUATOR", "CMD_STOP", "CMD_MODE", "SENSE", "ENC"} {
		if nacked[tried] == 0 {
			t.Errorf("no case had damage to a %s", tried)
		}
	}
}

func TestDamageThatGetsNoNackLosesTheCommand(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Send(simtest.Teleop(winch, 800)...)
	r.Fault("{on: arm_link, do: corrupt, type: CMD_STOP, in: magic, nth: 1}")
	r.Send(&protocol.CmdStop{})
	pingFor(r, 2*s)
	want(t, "NACKs, and the winch", []int{r.Count(boards.NackSent), r.Command(winch)}, []int{0, 800})
	r.Fault("{on: arm_link, do: corrupt, type: PING, in: crc, nth: 1}")
	pingFor(r, s)
	want(t, "the winch after the next NACK", r.Command(winch), 0)
}

func TestARetransmissionStartsNothingThatStoppedByItself(t *testing.T) {
	for _, fault := range []string{
		"{on: arm_link, do: disconnect, for: 1s}", "{on: arm_link, do: delay, dir: to_board, by: 700ms, for: 1s}",
		"{on: arm, do: reboot}", "{on: arm, do: hang, for: 1s}", "{on: usb, do: drop, dir: to_board, for: 1s}",
	} {
		r := simtest.New(t, "rover")
		r.Send(simtest.Teleop(winch, 800)...)
		r.Run(10 * ms)
		r.Fault(fault)
		pingFor(r, 2*s)
		want(t, "the winch after "+fault, r.Command(winch), 0)
		r.Fault("{on: arm_link, do: corrupt, type: PING, in: crc, nth: 1}")
		pingFor(r, protocol.PingInterval)
		r.Run(10 * ms)
		want(t, "NACKs, and the winch, after "+fault, []int{r.Count(boards.NackReceived), r.Command(winch)}, []int{1, 0})
	}
}

func TestARetransmissionDoesNotPutOffTheSafetyStop(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Send(simtest.Teleop(winch, 800)...)
	r.Run(400 * ms)
	r.Fault("{on: arm_link, do: corrupt, type: CMD_MODE, in: crc, nth: 1}")
	r.Send(&protocol.CmdMode{Mode: protocol.ModeTeleop})
	r.Run(99 * ms)
	want(t, "NACKs, and the winch", []int{r.Count(boards.NackReceived), r.Command(winch)}, []int{1, 800})
	r.Run(2 * ms)
	want(t, "the winch after 501 ms", r.Command(winch), 0)
}

func TestASecondaryOutlastsThePrimarysReboot(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Send(simtest.Teleop(0, 800, winch, 800)...)
	r.Run(10 * ms)
	r.Fault("{on: primary, do: reboot}")
	pingFor(r, 2*s)
	r.Send(&protocol.CmdMode{Mode: protocol.ModeTeleop})
	pingFor(r, s)
	want(t, "left and winch", []int{r.Command(0), r.Command(winch)}, []int{0, 800})
	r.Send(&protocol.CmdStop{})
	r.Run(ms)
	want(t, "the winch after CMD_STOP", r.Command(winch), 0)
}
