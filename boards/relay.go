package boards

import (
	"fmt"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// secondary is what the primary keeps about one board behind a UART (section 3.4).
type secondary struct {
	spec *bodies.Board
	port *port

	command protocol.CmdActuator // its entries of the host's last CMD_ACTUATOR
	held    heldCommands
	// commander and pinger are the host links of the last command and the last
	// PING forwarded, which get the replies.
	commander, pinger *port
	pings             []forwardedPing // not yet answered, oldest first
	report            string          // a LOG line about its HELLO, kept until a host is attached
}

type forwardedPing struct {
	timeMs uint32
	from   *port
	sentAt time.Duration
}

// maxForwardedPings bounds the memory of a secondary that never answers.
const maxForwardedPings = 64

// forward sends a command from host link p to every secondary.
func (b *Board) forward(p *port, m protocol.Message) {
	for i := range b.secondaries {
		b.command(&b.secondaries[i], p, m)
	}
}

func (b *Board) command(s *secondary, from *port, m protocol.Message) {
	s.commander = from
	if b.send(s.port, m) {
		s.held.add(b.now, b.mode, m)
	}
}

func (b *Board) forwardPing(p *port, ping *protocol.Ping) {
	for i := range b.secondaries {
		s := &b.secondaries[i]
		if len(s.pings) == maxForwardedPings {
			s.pings = slices.Delete(s.pings, 0, 1)
		}
		s.pinger, s.pings = p, append(s.pings, forwardedPing{ping.TimeMs, p, b.now})
		b.send(s.port, ping)
		s.held.add(b.now, b.mode, ping)
	}
}

// forwardActuators sends each secondary its entries, with local indexes. Assumed:
// the primary holds the calibration, so it corrects their values too.
func (b *Board) forwardActuators(p *port, m *protocol.CmdActuator) {
	for i := range b.secondaries {
		s := &b.secondaries[i]
		s.command.Entries = s.command.Entries[:0]
		for _, entry := range m.Entries {
			if part := &b.Body.Actuators[entry.Index]; part.Board == i+1 {
				correction := &b.calibration.actuators[entry.Index]
				value := correction.output(correction.clamp(entry.Value))
				s.command.Entries = append(s.command.Entries, protocol.Entry{Index: part.Local, Value: value})
			}
		}
		if len(s.command.Entries) > 0 {
			b.command(s, p, &s.command)
		}
	}
}

// fromSecondary relays a frame with global indexes and the primary's own seq.
// Assumed: all but HELLO and NACK is relayed, with the secondary's t_ms.
func (b *Board) fromSecondary(s *secondary, frame protocol.Frame) {
	m, answer := b.parser.Accept(frame, protocol.ToHost)
	switch m := m.(type) {
	case nil:
		b.answer(s.port, answer)
	case *protocol.Hello:
		// A secondary sends HELLO as it boots. Twice the time on the bus allows for clock errors.
		s.held.forgetBoard(b.now - 2*s.lineTime(frame))
		b.onSecondaryHello(s, m)
	case *protocol.Nack:
		b.retransmit(s, m.Seq)
	case *protocol.Sense:
		readings := toGlobal(m.Readings, s.spec.Sensors, func(r *protocol.Reading) *int { return &r.Index })
		for i := range readings {
			switch sensor := &b.Body.Sensors[readings[i].Index]; sensor.Class {
			case bodies.Motion:
				b.calibration.correctMotion(&readings[i].Values, b.Profile.SenseRoles[string(bodies.Motion)].Scale)
			case bodies.Button:
				role := b.Profile.SenseRoles[string(bodies.Button)]
				b.onButton(sensor.ID, (readings[i].Values[0]-role.Offset)/role.Scale >= 0.5)
			default:
			}
		}
		b.sendReadings(m.TimeMs, readings)
	case *protocol.Event:
		if event := b.Profile.Events.Name(m.ID); !b.handleButtonEvent(s, event) {
			b.broadcast(m)
			b.feedRules(event)
		}
	case *protocol.AudioIn:
		// The host gets one capture at a time, and none from a press that consents.
		if !b.capturing && (b.talking || !b.talkHeld) {
			b.broadcast(m)
		}
	case *protocol.Enc:
		b.sendCounts(m.TimeMs, toGlobal(m.Entries, s.spec.Actuators, func(e *protocol.Entry) *int { return &e.Index }))
	case *protocol.Pong:
		// After a PING that was lost or late, the secondary may have made a safety stop.
		if len(s.pings) > 0 && b.now-s.pings[0].sentAt >= protocol.PingInterval {
			s.held.forgetMotion(b.now - protocol.SafetyTimeout)
		}
		b.reply(s.takePing(m.TimeMs), m)
	case *protocol.Err:
		b.reply(s.commander, m)
	default:
		b.broadcast(m)
	}
}

// toGlobal rewrites local indexes in place, and drops items that have none.
func toGlobal[Item any](items []Item, globals []int, indexOf func(*Item) *int) []Item {
	kept := items[:0]
	for i := range items {
		if index := indexOf(&items[i]); *index >= 0 && *index < len(globals) {
			*index = globals[*index]
			kept = append(kept, items[i])
		}
	}
	return kept
}

// lineTime is how long a frame takes on the secondary's bus, at 10 bits a byte.
func (s *secondary) lineTime(frame protocol.Frame) time.Duration {
	return time.Duration(len(frame)) * 10 * time.Second / time.Duration(s.spec.Bus.Baud)
}

// takePing returns the link that is waiting for this PONG.
func (s *secondary) takePing(timeMs uint32) *port {
	i := slices.IndexFunc(s.pings, func(ping forwardedPing) bool { return ping.timeMs == timeMs })
	if i < 0 {
		return s.pinger
	}
	from := s.pings[i].from
	s.pings = slices.Delete(s.pings, 0, i+1)
	return from
}

// reply sends m to the link that asked, or to all if none did.
func (b *Board) reply(to *port, m protocol.Message) {
	if to == nil {
		b.broadcast(m)
	} else {
		b.send(to, m)
	}
}

func (b *Board) onSecondaryHello(s *secondary, hello *protocol.Hello) {
	b.send(s.port, &protocol.HelloAck{ProtoVer: protocol.Version, HostTimeMs: b.timeMs()})
	s.report = fmt.Sprintf("secondary %s: HELLO, proto_ver %d, fw_crc %08x", hello.BoardID, hello.ProtoVer, hello.FirmwareCRC)
	if hello.BodyHash != b.Body.Hash {
		s.report += ", built for another body"
	}
	b.sendWaitingLogs()
}
