package sim

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// Input is one thing that happens to a robot from outside, as plain data. Only
// inputs change a robot, so its Config and its inputs determine all that it
// does. The exception is a shared world, where robots also affect each other.
type Input struct {
	// At is when it happens, or Present. An earlier time than the robot's counts as now.
	At   time.Duration
	Kind InputKind

	// Each kind says which of these it uses.
	Link    int // an index of Config.Links
	Index   int
	Bytes   []byte
	Samples []int16 // at 16 kHz
	Text    string
	Number  float64
	Time    time.Duration
	Fault   Fault
	// Commands are as in CMD_ACTUATOR.
	Commands []protocol.Entry

	value *Value // from Value.SetTo, so that the robot need not list its values
}

// Present stands for the robot's current time in an input's At. Unlike any other
// time it does not start the clock, so a first input is in place when the boards boot.
const Present = time.Duration(-1)

// InputKind says what an Input is.
type InputKind string

// Inputs from a robot's links.
const (
	// HostBytes is Bytes from the host on Link. They are lost if the link is down.
	HostBytes InputKind = "bytes"
	// LinkUp starts a session on Link: a host opened the port, or the broker took
	// the subscription. Text names the other end, for the log.
	LinkUp InputKind = "link_up"
	// LinkDown ends the session on Link, or an Open that failed. Text is the cause, if any.
	LinkDown InputKind = "link_down"
	// HostFlushed reports that the host on Link discarded its unread input.
	HostFlushed InputKind = "flushed"
	// BoardBytes is Bytes for a primary board from Config.NewBoard, on the port boards.NoPort.
	BoardBytes InputKind = "board_bytes"
)

// Inputs from the robot's surroundings.
const (
	// Press holds the button or touch sensor at Index for the length Time.
	Press InputKind = "press"
	// Hold presses the button or touch sensor at Index, or lets it go if Number is 0.
	Hold InputKind = "hold"
	// Tap knocks on the chassis.
	Tap InputKind = "tap"
	// Drive puts the boards in teleop and repeats Commands, in place of a host. It is
	// refused while one is attached, and counts in no metric of hosts. A Drive with no
	// Commands leaves the boards idle, and so does the arrival of a host.
	Drive InputKind = "drive"
	// SetValue sets the value that Text names to Number.
	SetValue InputKind = "set"
	// BeginFault begins Fault at Time, or at once if that has come.
	BeginFault InputKind = "begin_fault"
	// EndFault ends the fault whose Injection.Serial is Index at Time, or at once
	// if that has come. One that has not begun by then never does.
	EndFault InputKind = "end_fault"
)

// Inputs that answer the robot.
const (
	// Stored ends the Persist effect under way. Text is the error, if it failed.
	Stored InputKind = "stored"
	// VoiceReply ends the CallVoice effect whose Number is Index, with Samples to
	// play. Text is the error, if it failed, and must hold no secret.
	VoiceReply InputKind = "voice_reply"
	// Entropy is Bytes for a new key, or in Text the reason that there are none.
	// Sound is the next Samples that the microphone hears. The robot keeps both
	// until it needs them. If it has none by then, it reads Config.Entropy or
	// Config.Microphone, and applies what it gets as an input.
	Entropy InputKind = "entropy"
	Sound   InputKind = "sound"
)

// Inputs that change only how the host is judged.
const (
	// Paused reports that the clock is halted at At while the host runs on. What
	// the host does at that instant gives no samples.
	Paused InputKind = "paused"
	// HostDisturbed reports that something done since Time may have stopped the
	// host on purpose. If it fell silent then, HostSilence leaves it out for Number
	// seconds. With 0 that is for good, unless the silence has another excuse.
	HostDisturbed InputKind = "host_disturbed"
)

// Apply runs the robot up to the input's time, and carries the input out. It
// keeps no slice of the input. Observers see each input once it has been carried
// out. A new robot that is given the inputs in that order does the same again.
func (r *Robot) Apply(in Input) error {
	// These two are read in the middle of an instant, so they must not move the clock.
	midInstant := in.Kind == Entropy || in.Kind == Sound
	if !midInstant && (in.At != Present || r.started) {
		r.Advance(max(in.At, r.now))
		in.At = r.now
	}
	// A link's inputs skip carryOut, whose large frame would double the stack of
	// each connection's goroutine in a live fleet.
	if isLinkInput(in.Kind) && 0 <= in.Link && in.Link < len(r.config.Links) {
		r.links[in.Link].carryOut(&in)
	} else if err := r.carryOut(&in); err != nil {
		return err
	}
	if !midInstant {
		r.settle()
	}
	r.showInput(&in)
	return nil
}

func isLinkInput(kind InputKind) bool {
	return kind == HostBytes || kind == LinkUp || kind == LinkDown || kind == HostFlushed
}

func (r *Robot) carryOut(in *Input) error {
	switch in.Kind {
	case HostBytes, LinkUp, LinkDown, HostFlushed:
		return fmt.Errorf("the robot has no link %d", in.Link)
	case BoardBytes:
		if r.config.NewBoard == nil {
			return errors.New("the robot has no board from Config.NewBoard")
		}
		r.nodes[0].input(boards.NoPort, in.Bytes)
	case Press, Hold:
		if in.Index < 0 || in.Index >= len(r.config.Body.Sensors) {
			return fmt.Errorf("the robot has no sensor %d", in.Index)
		}
		if in.Kind == Press {
			r.press(in.Index, in.Time)
		} else {
			r.hold(in.Index, in.Number != 0)
		}
	case Tap:
		r.physics.Tap()
	case Drive:
		return r.driveManually(in.Commands)
	case SetValue:
		return r.set(in)
	case BeginFault:
		return r.schedule(in.Fault, in.Time)
	case EndFault:
		r.scheduleEnd(in.Index, in.Time)
	case Stored:
		return r.stored(errorOf(in.Text))
	case VoiceReply:
		r.voiceReply(in.Index, in.Samples, errorOf(in.Text))
	case Entropy:
		r.entropy = append(r.entropy, Input{Bytes: bytes.Clone(in.Bytes), Text: in.Text})
	case Sound:
		r.sound = append(r.sound, in.Samples...)
	case Paused:
		r.pausedAt = r.now
	case HostDisturbed:
		r.excuseSilence(in.Time, time.Duration(in.Number*float64(time.Second)))
	default:
		return fmt.Errorf("there is no kind of input %q", in.Kind)
	}
	return nil
}

func (l *link) carryOut(in *Input) {
	if l.robot.manual != nil && (in.Kind == HostBytes && l.up || in.Kind == LinkUp && !l.dials() && !l.blocked) {
		l.robot.endManualDrive()
	}
	switch primary := &l.robot.nodes[0]; {
	case in.Kind == HostBytes:
		l.receive(in.Bytes)
	case in.Kind == LinkUp:
		l.beginSession(in.Text)
	case in.Kind == LinkDown:
		l.sessionEnded(in.Text)
	case in.Kind == HostFlushed && primary.running():
		primary.firmware.HostFlushed(primary.now(), l.index)
	}
}

// ErrorText returns err as the Text of an input: "" for nil.
func ErrorText(err error) string {
	if err == nil {
		return ""
	}
	return cmp.Or(err.Error(), "it failed")
}

func errorOf(text string) error {
	if text == "" {
		return nil
	}
	return errors.New(text)
}

// mustApply applies an input that can be refused only for an index out of range.
func (r *Robot) mustApply(at time.Duration, in Input) {
	in.At = at
	if err := r.Apply(in); err != nil {
		panic(err)
	}
}

// Input gives the robot bytes from the host. They are lost if the link is down.
func (r *Robot) Input(at time.Duration, link int, data []byte) {
	r.mustApply(max(at, r.now), Input{Kind: HostBytes, Link: link, Bytes: data})
}
