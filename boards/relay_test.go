package boards_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// onBus returns the messages of one type that arrived on a bus, and when.
func onBus[M protocol.Message](r *simtest.Rig, bus string) (messages []M, times []time.Duration) {
	for _, traffic := range r.UART {
		parsed, _ := protocol.DefaultProfile().NewParser().Parse(traffic.Frame)
		if m, ok := parsed.(M); ok && traffic.Link == bus {
			messages, times = append(messages, m), append(times, traffic.At)
		}
	}
	return messages, times
}

func TestCommandsAreSplitByBoard(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Run(5 * ms)
	r.Send(simtest.Teleop(0, 100, 1, 9999, 2, 300, 4, 500)...)
	r.Run(5 * ms)
	toArm, times := onBus[*protocol.CmdActuator](r, "arm_link")
	toMast, _ := onBus[*protocol.CmdActuator](r, "mast_link")
	want(t, "to the arm", toArm, []*protocol.CmdActuator{simtest.Actuate(0, 2400, 1, 500)})
	want(t, "to the mast", toMast, nil)
	want(t, "commands", commands(r), []int{100, 2400, 300, 0, 500, 0})
	// A 9-byte CMD_MODE and then 15 bytes, at 10 bits a byte and 921600 baud.
	want(t, "arrival", times[0].Round(time.Microsecond), 5*ms+260*time.Microsecond)
	r.Send(&protocol.CmdStop{})
	r.Run(5 * ms)
	want(t, "after CMD_STOP", commands(r), make([]int, 6))
}

func TestStreamsAreRelayedWithGlobalIndexesAndThePrimarysSeq(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Send(simtest.Teleop(4, 1000, 5, -1000)...)
	r.Run(410 * ms)
	ticks := map[int]int{}
	for _, enc := range simtest.Only[*protocol.Enc](r.Tap) {
		for _, entry := range enc.Entries {
			ticks[entry.Index] = entry.Value
		}
	}
	if len(ticks) != 4 || ticks[0] != 0 || ticks[2] != 0 || ticks[4] < 100 || ticks[5] > -100 {
		t.Errorf("ticks by index: %v", ticks)
	}
	kinds := map[int]int{}
	for index, readings := range readingsOf(r.Tap) {
		kinds[index] = readings[0].Kind
	}
	want(t, "kinds by index", kinds, map[int]int{0: 3, 1: 4, 2: 2, 3: 2, 4: 2, 5: 0, 6: 4})
	local, _ := onBus[*protocol.Enc](r, "mast_link")
	want(t, "the lift's index on its bus", local[0].Entries[0].Index, 1)
	for i, arrival := range r.Got {
		if arrival.Frame.Seq() != byte(i) {
			t.Fatalf("frame %d has seq %d", i, arrival.Frame.Seq())
		}
	}
}

func TestASecondarysHelloBecomesALogLine(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Run(s)
	r.Send(ack)
	r.Run(5 * s)
	want(t, "HELLOs at the host", len(simtest.Only[*protocol.Hello](r.Tap)), 1)
	onUART, _ := onBus[*protocol.Hello](r, "arm_link")
	want(t, "HELLOs on the bus", len(onUART), 1)
	logs := simtest.Only[*protocol.Log](r.Tap)
	if len(logs) != 2 || !strings.Contains(logs[0].Text, "arm") || !strings.Contains(logs[1].Text, "mast") {
		t.Errorf("LOG lines: %v", logs)
	}
}

func TestEachHostGetsOnePongPerBoard(t *testing.T) {
	r := simtest.New(t, "rover", sim.USB, sim.MQTT)
	r.Taps[0].Send(&protocol.Ping{TimeMs: 1})
	r.Taps[1].Send(&protocol.Ping{TimeMs: 2})
	r.Run(10 * ms)
	for i, tap := range r.Taps {
		want(t, "PONGs", simtest.Only[*protocol.Pong](tap), slices.Repeat([]*protocol.Pong{{TimeMs: uint32(i + 1)}}, 3))
	}
}

func TestASecondaryHasItsOwnSafetyTimer(t *testing.T) {
	r := simtest.New(t, "rover")
	r.Send(simtest.Teleop(0, 100, 4, 100, 5, 100)...)
	for range 3 {
		r.Run(200 * ms)
		r.Send(simtest.Actuate(5, 100))
	}
	want(t, "commands", commands(r), []int{100, 0, 0, 0, 0, 100})
}

func TestASlowBusDropsWholeFrames(t *testing.T) {
	r := simtest.New(t, "extends: rover\nbuses: [{id: arm_link, baud: 9600}]")
	r.Run(20 * s)
	dropped := r.Robot.Metrics().Counters[metrics.Overruns]
	if dropped == 0 || r.Count(sim.Overrun) != 1 || r.Count(boards.NackSent) != 0 {
		t.Errorf("%d dropped, with events %v", dropped, r.Events)
	}
}

// lonePrimary is the rover's primary with the test playing everything else.
type lonePrimary struct {
	*boards.Board
	boards.Hardware
	written map[int][]protocol.Frame
}

func (p *lonePrimary) Drive(int, int)               {}
func (p *lonePrimary) Ticks(int) int                { return 0 }
func (p *lonePrimary) Missed(int)                   {}
func (p *lonePrimary) Note(boards.Note)             {}
func (p *lonePrimary) Received(int, protocol.Frame) {}

func (p *lonePrimary) Write(port int, frame protocol.Frame) {
	p.written[port] = append(p.written[port], slices.Clone(frame))
}

// give returns what the board writes, by port, in answer to one message.
func (p *lonePrimary) give(port int, m protocol.Message) map[int][]protocol.Frame {
	p.written = map[int][]protocol.Frame{}
	frame, _ := p.Profile.Append(nil, 0, m)
	p.Input(0, port, frame)
	return p.written
}

func TestThePrimaryRetransmitsWhatStandsOnce(t *testing.T) {
	const host, arm = 0, 1
	r := simtest.New(t, "rover")
	p := &lonePrimary{written: map[int][]protocol.Frame{}}
	config := r.Robot.Board(0).Config
	config.Hardware, config.Outputs = p, p
	p.Board = boards.New(config)
	p.LinkUp(0, host)
	afterNack := func() (messages []protocol.Message) {
		for _, frame := range p.give(arm, &protocol.Nack{})[arm] {
			m, _ := p.Profile.NewParser().Parse(frame)
			messages = append(messages, m)
		}
		return messages
	}

	want(t, "before any command", afterNack(), nil)
	p.give(host, &protocol.CmdMode{Mode: protocol.ModeTeleop})
	p.give(host, simtest.Actuate(4, 800))
	p.give(host, simtest.Actuate(4, 500))
	want(t, "after a NACK", afterNack(), simtest.Teleop(0, 0, 1, 500))
	want(t, "after a second NACK", afterNack(), nil)
	p.give(host, &protocol.CmdStop{})
	want(t, "after a stop", afterNack(), []protocol.Message{&protocol.CmdMode{Mode: protocol.ModeTeleop}, &protocol.CmdStop{}})
	want(t, "a secondary's ERR at the host", len(p.give(arm, &protocol.Err{Code: 4})[host]), 1)
	want(t, "an index that the secondary lacks", p.give(arm, &protocol.Enc{Entries: []protocol.Entry{{Index: 2}}}), nil)
}
