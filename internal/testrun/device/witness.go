package device

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// witness watches both directions of the wire, before any faults on the way to
// the host, and keeps what a diagnosis needs.
type witness struct {
	profile *protocol.Profile
	body    *bodies.Body
	parser  *protocol.Parser
	decoder protocol.Decoder // of what is sent

	hello *protocol.Hello // the latest
	// greeting is its frame, until it is acknowledged.
	greeting protocol.Frame

	// pending is what the board may not have handled yet, oldest first. An ERR
	// names no frame, but a board answers in order, so PONGs mark its progress.
	pending                     []request
	spoken                      bool // something has been sent
	answers, echoes, fellSilent bool // of PING
	// misfit is set once an intact frame has had a type or a layout that the profile does not give a board.
	misfit bool

	owed, seen map[protocol.Type]bool
	strangers  []stranger
	findings   []finding
}

// request is a frame that was sent.
type request struct {
	id    byte
	sound bool // the profile says that a board can read it
	ping  *protocol.Ping
}

// stranger is the first frame of a type that the profile does not expect from a board.
type stranger struct {
	frame    protocol.Frame
	atLinkUp bool
}

// maxPending bounds the memory of a board that never answers.
const maxPending = 256

var replyTo = map[protocol.Type]protocol.Type{
	protocol.TypePing: protocol.TypePong, protocol.TypeCalGet: protocol.TypeCalData, protocol.TypeSkillLoad: protocol.TypeSkillStatus,
	protocol.TypePairChallenge: protocol.TypePairResult, protocol.TypeProvision: protocol.TypeProvisionAck,
}

func newWitness(profile *protocol.Profile, body *bodies.Body) *witness {
	return &witness{
		profile: profile, body: body, parser: profile.NewParser(), seen: map[protocol.Type]bool{},
		owed: map[protocol.Type]bool{
			protocol.TypeHello: true, protocol.TypeSense: len(body.Sensors) > 0,
			protocol.TypeEnc: slices.ContainsFunc(body.Actuators, func(a bodies.Actuator) bool { return a.Encoder }),
		},
	}
}

func (w *witness) sent(at time.Duration, data []byte) {
	w.spoken = true
	w.decoder.Arrived(at)
	for frame, rest := w.decoder.Next(data); frame != nil; frame, rest = w.decoder.Next(rest) {
		m, complaint := w.parser.Accept(frame, protocol.ToBoard)
		r := request{id: frame.ID(), sound: m != nil}
		if complaint != nil {
			w.owed[protocol.TypeOf(complaint)] = true
		}
		switch m := m.(type) {
		case nil:
		case *protocol.Ping:
			r.ping = new(*m)
		case *protocol.HelloAck:
			if m.ProtoVer <= protocol.Version {
				w.greeting = nil
			}
		}
		if t, _ := w.profile.Type(r.id); r.sound {
			if reply, isOwed := replyTo[t]; isOwed {
				w.owed[reply] = true
			}
		}
		w.pending = append(w.pending[len(w.pending)/maxPending:], r)
	}
}

func (w *witness) heard(frame protocol.Frame) {
	if !frame.Intact() {
		return
	}
	t, known := w.profile.Type(frame.ID())
	if !known || !t.Travels(protocol.ToHost) {
		w.misfit = true
		if !slices.ContainsFunc(w.strangers, func(s stranger) bool { return s.frame.ID() == frame.ID() }) {
			w.strangers = append(w.strangers, stranger{frame, !w.spoken})
		}
		return
	}
	w.seen[t] = true
	m, err := w.parser.Parse(frame)
	fits := w.checkSize(t, frame)
	w.misfit = w.misfit || !fits || err != nil
	if err != nil {
		return
	}
	if fits {
		w.checkContent(m)
	}
	switch m := m.(type) {
	case *protocol.Hello:
		w.hello, w.greeting = new(*m), frame
	case *protocol.Pong:
		w.onPong(m.TimeMs)
	case *protocol.Err:
		w.checkRefusal(m.Code, w.suspects())
	}
}

func (w *witness) onPong(stamp uint32) {
	answered := slices.IndexFunc(w.pending, func(r request) bool { return r.ping != nil && r.ping.TimeMs == stamp })
	if w.answers, w.echoes = true, w.echoes || answered >= 0; !w.echoes {
		answered = w.firstPing()
	}
	w.pending = w.pending[answered+1:]
}

func (w *witness) firstPing() int {
	return slices.IndexFunc(w.pending, func(r request) bool { return r.ping != nil })
}

// suspects returns the frames that an ERR which comes now can be for.
func (w *witness) suspects() []request {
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
func (w *witness) missesStream() bool {
	return slices.ContainsFunc([]protocol.Type{protocol.TypeSense, protocol.TypeEnc}, func(t protocol.Type) bool { return w.owed[t] && !w.seen[t] })
}

// whyUnusable says why the board is to be left alone from now on, or is "".
func (w *witness) whyUnusable() string {
	switch {
	case w.misfit:
		return "the board's frames do not fit the wire profile, so no command is risked"
	case w.hello != nil && w.hello.ProtoVer > protocol.Version:
		return "the board speaks a newer protocol version, so a host must not proceed"
	case w.fellSilent:
		return errSilent.Error()
	}
	return ""
}
