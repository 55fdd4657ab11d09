package device

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// monitor watches both directions of the wire, before any faults on the way to
// the host, and keeps what a diagnosis needs.
type monitor struct {
	profile *protocol.Profile
	body    *bodies.Body
	parser  *protocol.Parser
	decoder protocol.Decoder // of what is sent

	hello *protocol.Hello // the latest
	// pendingHello is the frame of that HELLO, until it is acknowledged.
	pendingHello protocol.Frame

	// pending is what the board may not have handled yet, oldest first. An ERR
	// names no frame, but a board answers in order, so PONGs mark its progress.
	pending                     []request
	hasSent                     bool // something has been sent
	answers, echoes, fellSilent bool // of PING
	// profileMismatch is set once an intact frame has had a type or a layout that the profile does not give a board.
	profileMismatch bool

	expected, seen map[protocol.Type]bool
	unknownFrames  []unknownFrame
	findings       []finding
}

// request is a frame that was sent.
type request struct {
	id       byte
	readable bool // the profile says that a board can read it
	ping     *protocol.Ping
}

// unknownFrame is the first frame of a type that the profile does not expect from a board.
type unknownFrame struct {
	frame    protocol.Frame
	atLinkUp bool
}

// maxPending bounds the memory of a board that never answers.
const maxPending = 256

var replyTo = map[protocol.Type]protocol.Type{
	protocol.TypePing: protocol.TypePong, protocol.TypeCalGet: protocol.TypeCalData, protocol.TypeSkillLoad: protocol.TypeSkillStatus,
	protocol.TypePairChallenge: protocol.TypePairResult, protocol.TypeProvision: protocol.TypeProvisionAck,
}

func newMonitor(profile *protocol.Profile, body *bodies.Body) *monitor {
	return &monitor{
		profile: profile, body: body, parser: profile.NewParser(), seen: map[protocol.Type]bool{},
		expected: map[protocol.Type]bool{
			protocol.TypeHello: true, protocol.TypeSense: len(body.Sensors) > 0,
			protocol.TypeEnc: slices.ContainsFunc(body.Actuators, func(a bodies.Actuator) bool { return a.Encoder }),
		},
	}
}

func (mon *monitor) sent(at time.Duration, data []byte) {
	mon.hasSent = true
	mon.decoder.Arrived(at)
	for frame, rest := mon.decoder.Next(data); frame != nil; frame, rest = mon.decoder.Next(rest) {
		m, complaint := mon.parser.Accept(frame, protocol.ToBoard)
		r := request{id: frame.ID(), readable: m != nil}
		if complaint != nil {
			mon.expected[protocol.TypeOf(complaint)] = true
		}
		switch m := m.(type) {
		case nil:
		case *protocol.Ping:
			r.ping = new(*m)
		case *protocol.HelloAck:
			if m.ProtoVer <= protocol.Version {
				mon.pendingHello = nil
			}
		}
		if t, _ := mon.profile.Type(r.id); r.readable {
			if reply, expectsReply := replyTo[t]; expectsReply {
				mon.expected[reply] = true
			}
		}
		mon.pending = append(mon.pending[len(mon.pending)/maxPending:], r)
	}
}

func (mon *monitor) heard(frame protocol.Frame) {
	if !frame.Intact() {
		return
	}
	t, known := mon.profile.Type(frame.ID())
	if !known || !t.Travels(protocol.ToHost) {
		mon.profileMismatch = true
		if !slices.ContainsFunc(mon.unknownFrames, func(unknown unknownFrame) bool { return unknown.frame.ID() == frame.ID() }) {
			mon.unknownFrames = append(mon.unknownFrames, unknownFrame{frame, !mon.hasSent})
		}
		return
	}
	mon.seen[t] = true
	m, err := mon.parser.Parse(frame)
	fits := mon.checkSize(t, frame)
	mon.profileMismatch = mon.profileMismatch || !fits || err != nil
	if err != nil {
		return
	}
	if fits {
		mon.checkContent(m)
	}
	switch m := m.(type) {
	case *protocol.Hello:
		mon.hello, mon.pendingHello = new(*m), frame
	case *protocol.Pong:
		mon.onPong(m.TimeMs)
	case *protocol.Err:
		mon.checkRefusal(m.Code, mon.suspects())
	}
}

func (mon *monitor) onPong(stamp uint32) {
	answered := slices.IndexFunc(mon.pending, func(r request) bool { return r.ping != nil && r.ping.TimeMs == stamp })
	if mon.answers, mon.echoes = true, mon.echoes || answered >= 0; !mon.echoes {
		answered = mon.firstPing()
	}
	mon.pending = mon.pending[answered+1:]
}

func (mon *monitor) firstPing() int {
	return slices.IndexFunc(mon.pending, func(r request) bool { return r.ping != nil })
}

// suspects returns the frames that an ERR which comes now can be for.
func (mon *monitor) suspects() []request {
	switch ping := mon.firstPing(); {
	case ping < 0:
		return mon.pending
	case mon.answers:
		return mon.pending[:ping]
	default:
		return mon.pending[:ping+1]
	}
}

// missesStream reports whether the body should stream a type that has not been heard.
func (mon *monitor) missesStream() bool {
	return slices.ContainsFunc([]protocol.Type{protocol.TypeSense, protocol.TypeEnc}, func(t protocol.Type) bool { return mon.expected[t] && !mon.seen[t] })
}

// whyUnusable says why the board is to be left alone from now on, or is "".
func (mon *monitor) whyUnusable() string {
	switch {
	case mon.profileMismatch:
		return "the board's frames do not fit the wire profile, so no command is risked"
	case mon.hello != nil && mon.hello.ProtoVer > protocol.Version:
		return "the board speaks a newer protocol version, so a host must not proceed"
	case mon.fellSilent:
		return errSilent.Error()
	}
	return ""
}
