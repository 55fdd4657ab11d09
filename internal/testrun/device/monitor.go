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

func (w *monitor) sent(at time.Duration, data []byte) {
	w.hasSent = true
	w.decoder.Arrived(at)
	for frame, rest := w.decoder.Next(data); frame != nil; frame, rest = w.decoder.Next(rest) {
		m, complaint := w.parser.Accept(frame, protocol.ToBoard)
		r := request{id: frame.ID(), readable: m != nil}
		if complaint != nil {
			w.expected[protocol.TypeOf(complaint)] = true
		}
		switch m := m.(type) {
		case nil:
		case *protocol.Ping:
			r.ping = new(*m)
		case *protocol.HelloAck:
			if m.ProtoVer <= protocol.Version {
				w.pendingHello = nil
			}
		}
		if t, _ := w.profile.Type(r.id); r.readable {
			if reply, expectsReply := replyTo[t]; expectsReply {
				w.expected[reply] = true
			}
		}
		w.pending = append(w.pending[len(w.pending)/maxPending:], r)
	}
}

func (w *monitor) heard(frame protocol.Frame) {
	if !frame.Intact() {
		return
	}
	t, known := w.profile.Type(frame.ID())
	if !known || !t.Travels(protocol.ToHost) {
		w.profileMismatch = true
		if !slices.ContainsFunc(w.unknownFrames, func(s unknownFrame) bool { return s.frame.ID() == frame.ID() }) {
			w.unknownFrames = append(w.unknownFrames, unknownFrame{frame, !w.hasSent})
		}
		return
	}
	w.seen[t] = true
	m, err := w.parser.Parse(frame)
	fits := w.checkSize(t, frame)
	w.profileMismatch = w.profileMismatch || !fits || err != nil
	if err != nil {
		return
	}
	if fits {
		w.checkContent(m)
	}
	switch m := m.(type) {
	case *protocol.Hello:
		w.hello, w.pendingHello = new(*m), frame
	case *protocol.Pong:
		w.onPong(m.TimeMs)
	case *protocol.Err:
		w.checkRefusal(m.Code, w.suspects())
	}
}

func (w *monitor) onPong(stamp uint32) {
	answered := slices.IndexFunc(w.pending, func(r request) bool { return r.ping != nil && r.ping.TimeMs == stamp })
	if w.answers, w.echoes = true, w.echoes || answered >= 0; !w.echoes {
		answered = w.firstPing()
	}
	w.pending = w.pending[answered+1:]
}

func (w *monitor) firstPing() int {
	return slices.IndexFunc(w.pending, func(r request) bool { return r.ping != nil })
}

// suspects returns the frames that an ERR which comes now can be for.
func (w *monitor) suspects() []request {
	switch ping := w.firstPing(); {
	case ping < 0:
		return w.pending
	case w.answers:
		return w.pending[:ping]
	default:
		return w.pending[:ping+1]
	}
}

// missesStream reports whether the body should stream a type that has not been heard.
func (w *monitor) missesStream() bool {
	return slices.ContainsFunc([]protocol.Type{protocol.TypeSense, protocol.TypeEnc}, func(t protocol.Type) bool { return w.expected[t] && !w.seen[t] })
}

// whyUnusable says why the board is to be left alone from now on, or is "".
func (w *monitor) whyUnusable() string {
	switch {
	case w.profileMismatch:
		return "the board's frames do not fit the wire profile, so no command is risked"
	case w.hello != nil && w.hello.ProtoVer > protocol.Version:
		return "the board speaks a newer protocol version, so a host must not proceed"
	case w.fellSilent:
		return errSilent.Error()
	}
	return ""
}
