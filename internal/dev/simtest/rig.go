// Package simtest is a test bench: a robot on virtual time whose hosts do nothing
// but what the test says, and keep all that they receive.
package simtest

import (
	"bytes"
	"cmp"
	"testing"
	"testing/fstest"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Body loads a built-in by its name, or a body from its text.
func Body(t testing.TB, nameOrText string) *bodies.Body {
	t.Helper()
	name := "test.yaml"
	if _, builtIn := bodies.BuiltIn(nameOrText); builtIn {
		name = nameOrText
	}
	body, err := bodies.Load(fstest.MapFS{"test.yaml": {Data: []byte(nameOrText)}}, name, bodies.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return body
}

// Profile loads a partial wire profile from its text.
func Profile(t testing.TB, text string) *protocol.Profile {
	t.Helper()
	profile, err := protocol.LoadProfile("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return profile
}

// Rig is a robot with a Tap on each link. The first link's is embedded.
type Rig struct {
	*sim.Bench
	*Tap
	Taps   []*Tap
	Events []sim.Event
	// UART is every frame that arrived on a bus.
	UART []sim.Traffic
	t    testing.TB
}

// New boots a body, given as for Body, on links; by default on its usual one.
func New(t testing.TB, body string, links ...sim.Link) *Rig {
	t.Helper()
	return With(t, sim.Config{Body: Body(t, body), Links: links})
}

// With boots a robot and brings its links up at time 0.
func With(t testing.TB, config sim.Config) *Rig {
	t.Helper()
	r := &Rig{t: t}
	config.OnEvent = func(event sim.Event) { r.Events = append(r.Events, event) }
	config.OnFrame = func(traffic sim.Traffic) {
		if traffic.Board > 0 {
			traffic.Frame = bytes.Clone(traffic.Frame)
			r.UART = append(r.UART, traffic)
		}
	}
	robot, err := sim.New(config)
	if err != nil {
		t.Fatal(err)
	}
	var peers []sim.Peer
	for range max(1, len(config.Links)) {
		tap := &Tap{t: t, rig: r, profile: cmp.Or(config.Profile, protocol.DefaultProfile())}
		r.Taps, peers = append(r.Taps, tap), append(peers, tapPeer{tap})
	}
	r.Tap, r.Bench = r.Taps[0], sim.NewBench(robot, peers...)
	r.Run(0)
	return r
}

// Count is how many events of a kind there have been.
func (r *Rig) Count(kind sim.EventKind) (count int) {
	for _, event := range r.Events {
		if event.Kind == kind {
			count++
		}
	}
	return count
}

// Command is the value that an actuator holds, on whichever board it is.
func (r *Rig) Command(actuator int) int {
	part := r.Robot.Body().Actuators[actuator]
	return r.Robot.Board(part.Board).Command(part.Local)
}

// Get returns a value by its name in scenarios.
func (r *Rig) Get(name string) float64 {
	r.t.Helper()
	value, err := r.Robot.Get(name)
	if err != nil {
		r.t.Fatal(err)
	}
	return value
}

// Set changes a state by its name in scenarios, and delivers what comes of it at once.
func (r *Rig) Set(name string, value float64) {
	r.t.Helper()
	if err := r.Robot.Set(name, value); err != nil {
		r.t.Fatal(err)
	}
	r.Run(0)
}

// Fault begins a fault, written as in a scenario.
func (r *Rig) Fault(text string) {
	r.t.Helper()
	if _, err := r.Robot.Inject(text); err != nil {
		r.t.Fatal(err)
	}
	r.Run(0)
}

// Arrival is a frame that reached a host.
type Arrival struct {
	At      time.Duration
	Frame   protocol.Frame
	Message protocol.Message // nil if the frame is damaged
}

// Tap is the host's end of one link.
type Tap struct {
	Got []Arrival

	t       testing.TB
	rig     *Rig
	profile *protocol.Profile
	decoder protocol.Decoder
	seq     byte
	output  []byte
}

// Encode returns a frame with the tap's next seq.
func (tap *Tap) Encode(m protocol.Message) protocol.Frame {
	tap.t.Helper()
	frame, err := tap.profile.Append(nil, tap.seq, m)
	if err != nil {
		tap.t.Fatal(err)
	}
	tap.seq++
	return frame
}

// Send sends messages now, and returns what came back at once.
func (tap *Tap) Send(messages ...protocol.Message) []protocol.Message {
	tap.t.Helper()
	var data []byte
	for _, m := range messages {
		data = append(data, tap.Encode(m)...)
	}
	return tap.Write(data)
}

// Write is Send for raw bytes.
func (tap *Tap) Write(data []byte) (replies []protocol.Message) {
	before := len(tap.Got)
	tap.output = append(tap.output, data...)
	tap.rig.Run(0)
	for _, arrival := range tap.Got[before:] {
		replies = append(replies, arrival.Message)
	}
	return replies
}

// All returns the messages of one type that a tap has got, and when each came.
func All[M protocol.Message](tap *Tap) (messages []M, times []time.Duration) {
	for _, arrival := range tap.Got {
		if m, ok := arrival.Message.(M); ok {
			messages, times = append(messages, m), append(times, arrival.At)
		}
	}
	return messages, times
}

// Only is All without the times.
func Only[M protocol.Message](tap *Tap) []M {
	messages, _ := All[M](tap)
	return messages
}

// Teleop is the messages that enter teleop and set actuators, given as pairs
// of index and value.
func Teleop(pairs ...int) []protocol.Message {
	return []protocol.Message{&protocol.CmdMode{Mode: protocol.ModeTeleop}, Actuate(pairs...)}
}

// Actuate is a CMD_ACTUATOR from pairs of index and value.
func Actuate(pairs ...int) *protocol.CmdActuator {
	m := &protocol.CmdActuator{}
	for i := 0; i < len(pairs); i += 2 {
		m.Entries = append(m.Entries, protocol.Entry{Index: pairs[i], Value: pairs[i+1]})
	}
	return m
}

// tapPeer keeps the methods of sim.Peer off Tap, and so off Rig.
type tapPeer struct{ tap *Tap }

func (p tapPeer) LinkUp(time.Duration) { p.tap.decoder.Reset() }
func (tapPeer) LinkDown(time.Duration) {}
func (tapPeer) Advance(time.Duration)  {}
func (tapPeer) NextDue() time.Duration { return sim.Never }

func (p tapPeer) TakeOutput() (output []byte) {
	output, p.tap.output = p.tap.output, nil
	return output
}

func (p tapPeer) Input(at time.Duration, data []byte) {
	tap := p.tap
	for frame, rest := tap.decoder.Next(data); frame != nil; frame, rest = tap.decoder.Next(rest) {
		kept := bytes.Clone(frame)
		m, _ := tap.profile.NewParser().Accept(kept, protocol.ToHost)
		tap.Got = append(tap.Got, Arrival{at, kept, m})
	}
}

// Apply gives a robot an input that it must take.
func Apply(t testing.TB, robot *sim.Robot, in sim.Input) {
	t.Helper()
	if err := robot.Apply(in); err != nil {
		t.Fatal(err)
	}
}
